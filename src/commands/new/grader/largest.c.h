int largest(int n, const int *values);

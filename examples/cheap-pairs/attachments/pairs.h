long long cheap_pairs(int n, long long budget, int *price);

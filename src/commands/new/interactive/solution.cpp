#include <iostream>

int main() {
    int low = 1, high;
    std::cin >> high;
    while (low <= high) {
        int guess = (low + high) / 2;
        std::cout << guess << std::endl;
        char reply;
        if (!(std::cin >> reply) || reply == '=') break;
        if (reply == '<') high = guess - 1;
        else low = guess + 1;
    }
}

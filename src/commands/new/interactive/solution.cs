using System;

class Solution {
    static void Main() {
        int low = 1, high = int.Parse(Console.ReadLine());
        while (low <= high) {
            int guess = (low + high) / 2;
            Console.WriteLine(guess);
            string reply = Console.ReadLine();
            if (reply == "<") high = guess - 1;
            else if (reply == ">") low = guess + 1;
            else break;
        }
    }
}

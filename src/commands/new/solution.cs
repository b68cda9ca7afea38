using System;

class Solution {
    static void Main() {
        Console.ReadLine();
        int best = -1000000000;
        foreach (string value in Console.ReadLine().Split(' ')) {
            best = Math.Max(best, int.Parse(value));
        }
        Console.WriteLine(best);
    }
}

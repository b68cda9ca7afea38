class Solution {
    static int largest(int[] values) {
        int best = -1000000000;
        for (int value : values) best = Math.max(best, value);
        return best;
    }
}

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

class Solution {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        in.readLine();
        int best = -1000000000;
        for (String value : in.readLine().split(" ")) {
            best = Math.max(best, Integer.parseInt(value));
        }
        System.out.println(best);
    }
}

// Keeps one xor for the odd stairs and one for the even; only the first matters.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;

public class OddStairs {
    public static void main(String[] args) throws IOException {
        StreamTokenizer in = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));
        in.nextToken();
        int n = (int) in.nval;
        int[] xor = new int[2];
        for (int stair = 1; stair <= n; stair++) {
            in.nextToken();
            xor[stair % 2] ^= (int) in.nval;
        }
        System.out.println(xor[1] != 0 ? "Yes" : "No");
    }
}

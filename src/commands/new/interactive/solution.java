import java.util.Scanner;

class Solution {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int low = 1, high = in.nextInt();
        while (low <= high) {
            int guess = (low + high) / 2;
            System.out.println(guess);
            String reply = in.next();
            if (reply.equals("=")) break;
            if (reply.equals("<")) high = guess - 1;
            else low = guess + 1;
        }
    }
}

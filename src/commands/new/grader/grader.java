import java.util.Scanner;

class Grader {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int[] values = new int[in.nextInt()];
        for (int i = 0; i < values.length; i++) values[i] = in.nextInt();
        System.out.println(Solution.largest(values));
    }
}

// Plays the move that takes the most cards: javac Bot.java && scopa ladder "stdio:java Bot" greedy
public class Bot {
    public static void main(String[] args) {
        for (var input = new java.util.Scanner(System.in); input.hasNextLine(); System.out.flush()) {
            String moves = input.nextLine().split("\"legal_moves\":\\[")[1], best = "";
            for (String move : moves.substring(0, moves.indexOf(']')).split("[\", ]+"))
                if (move.length() > best.length()) best = move;
            if (!best.isEmpty()) System.out.println(best);
        }
    }
}

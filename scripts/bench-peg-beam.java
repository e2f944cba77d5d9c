// Times one search of mkhrapov/peg-solitaire-solver, for bench-peg.py.
// Arguments: cross or diamond, the radius, the vacancy's column and row, and the beam's width.

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import org.khrapov.pegsolitaire.solver.Board;
import org.khrapov.pegsolitaire.solver.PruningSearch;

class BenchPegBeam {
    public static void main(String[] words) {
        int radius = Integer.parseInt(words[1]);
        int side = 2 * radius + 1;
        int[] holes = new int[side * side];
        for (int cell = 0; cell < holes.length; cell++) {
            int x = Math.abs(cell % side - radius);
            int y = Math.abs(cell / side - radius);
            boolean inside = words[0].equals("cross") ? Math.min(x, y) < 2 : x + y <= radius;
            holes[cell] = inside ? 1 : 0;
        }
        int column = Integer.parseInt(words[2]);
        int row = Integer.parseInt(words[3]);

        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        long start = clock.getCurrentThreadCpuTime();
        PruningSearch search = new PruningSearch(new Board(side, side, holes).initialPosition(column, row));
        search.prune(Integer.parseInt(words[4]));
        String outcome = search.search() > 0 ? "solved " : "missed ";
        System.out.println(outcome + (clock.getCurrentThreadCpuTime() - start) / 1e9);
    }
}

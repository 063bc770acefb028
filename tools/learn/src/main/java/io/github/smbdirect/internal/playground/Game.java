package io.github.smbdirect.internal.playground;

import static java.util.Objects.requireNonNull;

import io.github.smbdirect.internal.check.StateGraph;
import io.github.smbdirect.internal.check.StateGraph.State;
import io.github.smbdirect.internal.check.TlcValue;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.tla.source.SpecException;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * A game of Playground.tla: the part of TLC's graph in which it is the player's turn.
 *
 * @param positions all of them, with the start first
 */
record Game(List<Position> positions) {
  /** The distance from a position that has no way to the goal. */
  static final int NO_WAY = -1;

  private static final int MOST_RUNS = 4;

  /** A state in which the player chooses. */
  record Position(TlcValue variables, List<Turn> turns) {
    End end(Side side) {
      return End.of(side, variables);
    }

    boolean meets(String goal) {
      return variables.at("reached").members().contains(new TlcValue.Atom(goal));
    }

    /** Returns what the player may try here, but the rules forbid. */
    List<Move> refused() {
      return unmade("refused");
    }

    /** Returns a Send for each end if the game is over, whether the rules allow it or not. */
    List<Move> tried() {
      return unmade("tried");
    }

    private List<Move> unmade(String variable) {
      return variables.at(variable).members().stream()
          .map(move -> Move.unmade(move, variables))
          .toList();
    }
  }

  /**
   * A move that the player chooses, and those that then follow by themselves.
   *
   * @param to the number of the next position
   */
  record Turn(Move chosen, List<Move> routine, int to) {}

  /** Returns the games by name. A run of TLC uses one core, so they are dealt out to a few. */
  static Map<String, Game> explore(SpecFiles spec, List<String> names)
      throws IOException, InterruptedException {
    int runs =
        Math.min(names.size(), Math.min(Runtime.getRuntime().availableProcessors(), MOST_RUNS));
    List<Callable<StateGraph>> jobs = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      StringJoiner played = new StringJoiner("\", \"", "{\"", "\"}");
      for (int i = run; i < names.size(); i += runs) {
        played.add(names.get(i));
      }
      jobs.add(() -> StateGraph.explore(spec, "Playground", configuration(played.toString())));
    }
    Map<String, Game> games = new TreeMap<>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<StateGraph> graph : threads.invokeAll(jobs)) {
        for (State initial : graph.get().initial()) {
          games.put(initial.text("game"), startingAt(settle(initial, new ArrayList<>())));
        }
      }
    } catch (ExecutionException e) {
      if (e.getCause() instanceof SpecException fault) {
        throw fault;
      }
      throw new IOException("cannot explore the playground's games: " + e.getCause(), e);
    }
    return games;
  }

  private static String configuration(String played) {
    return """
    INIT Start
    NEXT Play
    CONSTANTS
        Played = %s
        Bounds <- AllGames
        PolicyInit <- PlayInit
        PolicyProposals <- PlayProposals
        PolicyAllowed <- PlayAllowed
        PolicyEffect <- PlayEffect
    """
        .formatted(played);
  }

  private static Game startingAt(State start) {
    List<State> found = new ArrayList<>(List.of(start));
    Map<State, Integer> numbers = new HashMap<>(Map.of(start, 0));
    List<Position> positions = new ArrayList<>();
    while (positions.size() < found.size()) {
      State state = found.get(positions.size());
      List<Turn> turns = new ArrayList<>();
      for (State next : state.next()) {
        List<Move> routine = new ArrayList<>();
        State settled = settle(next, routine);
        if (numbers.putIfAbsent(settled, found.size()) == null) {
          found.add(settled);
        }
        Move chosen = Move.between(state.variables(), next.variables());
        turns.add(new Turn(chosen, routine, requireNonNull(numbers.get(settled))));
      }
      positions.add(new Position(state.variables(), turns));
    }
    return new Game(positions);
  }

  /** Follows the routine moves, of which a state has just one, up to the player's turn. */
  private static State settle(State from, List<Move> routine) {
    State state = from;
    Set<State> passed = new HashSet<>();
    while (!waits(state)) {
      if (!passed.add(state)) {
        throw new SpecException("the routine moves of game " + from.text("game") + " never end");
      }
      State next = state.next().getFirst();
      if (!waits(next)) {
        routine.add(Move.between(state.variables(), next.variables()));
      }
      state = next;
    }
    return state;
  }

  private static boolean waits(State state) {
    return state.variables().truth("waiting");
  }

  Position start() {
    return positions.getFirst();
  }

  /** Returns the fewest moves from each position to one that meets the goal. */
  int[] distancesTo(String goal) {
    List<List<Integer>> sources = new ArrayList<>();
    positions.forEach(_ -> sources.add(new ArrayList<>()));
    int[] distances = new int[positions.size()];
    Arrays.fill(distances, NO_WAY);
    Queue<Integer> queue = new ArrayDeque<>();
    for (int at = 0; at < positions.size(); at++) {
      for (Turn turn : positions.get(at).turns()) {
        sources.get(turn.to()).add(at);
      }
      if (positions.get(at).meets(goal)) {
        distances[at] = 0;
        queue.add(at);
      }
    }
    while (!queue.isEmpty()) {
      int at = queue.remove();
      for (int source : sources.get(at)) {
        if (distances[source] == NO_WAY) {
          distances[source] = distances[at] + 1;
          queue.add(source);
        }
      }
    }
    return distances;
  }
}

package metagraph.janusgraph;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.tinkerpop.gremlin.process.traversal.dsl.graph.GraphTraversal;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.core.schema.JanusGraphManagement;

/**
 * One side of bench/janusgraph.py. Its arguments are the graph's settings, as key=value. Each line
 * of input is a transaction, to which it answers with the seconds taken and the result.
 */
public final class Workload {
  private final JanusGraph graph;
  private final List<Object> ids = new ArrayList<>();

  private Workload(JanusGraph graph) {
    this.graph = graph;
    JanusGraphManagement schema = graph.openManagement();
    schema.makeVertexLabel("table").make();
    schema.makeEdgeLabel("reads").make();
    schema.makePropertyKey("number").dataType(Long.class).make();
    schema.makePropertyKey("owner").dataType(String.class).make();
    schema.buildIndex("byName", Vertex.class)
        .addKey(schema.makePropertyKey("name").dataType(String.class).make())
        .buildCompositeIndex();
    schema.commit();
  }

  public static void main(String[] settings) throws IOException {
    JanusGraphFactory.Builder builder = JanusGraphFactory.build();
    for (String setting : settings) {
      String[] sides = setting.split("=", 2);
      builder.set(sides[0], sides[1]);
    }
    try (JanusGraph graph = builder.open()) {
      Workload workload = new Workload(graph);
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        String[] words = line.split(" ");
        int[] numbers = Arrays.stream(words).skip(1).mapToInt(Integer::parseInt).toArray();
        long start = System.nanoTime();
        Object result = workload.run(words[0], numbers);
        graph.tx().commit();
        System.out.println((System.nanoTime() - start) / 1e9 + " " + result);
      }
    }
  }

  private Object run(String command, int[] numbers) {
    switch (command) {
      case "load":
        return load(numbers[0], Arrays.copyOfRange(numbers, 1, numbers.length));
      case "walk":
        GraphTraversal<Vertex, Vertex> walk = graph.traversal().V().has("name", name(numbers[0]));
        for (int hop = 0; hop < numbers[1]; hop++) {
          walk = walk.out("reads");
        }
        return walk.<Long>values("number").toStream().mapToLong(Long::longValue).sum();
      case "scan":
        return graph.traversal().V().outE("reads").count().next();
      default:
        throw new IllegalArgumentException(command);
    }
  }

  /** Adds a vertex for every {@code degree} targets, which are numbers of vertices. */
  private int load(int degree, int[] targets) {
    int first = ids.size();
    Map<Object, Vertex> vertices = new HashMap<>();
    Object[] earlier = Arrays.stream(targets).filter(n -> n < first).mapToObj(ids::get).toArray();
    if (earlier.length > 0) {
      graph.vertices(earlier).forEachRemaining(vertex -> vertices.put(vertex.id(), vertex));
    }
    for (int i = 0; i < targets.length; i += degree) {
      Vertex vertex = graph.addVertex("table");
      vertex.property("name", name(ids.size()));
      vertex.property("number", (long) ids.size());
      vertex.property("owner", "team" + ids.size() % 50);
      ids.add(vertex.id());
      vertices.put(vertex.id(), vertex);
      for (int edge = i; edge < i + degree; edge++) {
        vertex.addEdge("reads", vertices.get(ids.get(targets[edge])));
      }
    }
    return ids.size();
  }

  private static String name(int number) {
    return "warehouse.table_" + number + "@prod";
  }
}

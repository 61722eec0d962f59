package metagraph.janusgraph;

import static org.janusgraph.diskstorage.configuration.ConfigOption.Type.LOCAL;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.STORAGE_NS;

import org.janusgraph.diskstorage.configuration.ConfigNamespace;
import org.janusgraph.diskstorage.configuration.ConfigOption;

/** The settings under {@code storage.metagraph}. */
public final class Options {
  private static final ConfigNamespace NAMESPACE =
      new ConfigNamespace(STORAGE_NS, "metagraph", "The metagraph storage back end");

  public static final ConfigOption<String> URL = new ConfigOption<>(NAMESPACE, "url",
      "The database that lists the tenant: a JDBC URL, a libpq URL or libpq's key=value pairs",
      LOCAL, String.class);

  public static final ConfigOption<String> TENANT = new ConfigOption<>(NAMESPACE, "tenant",
      "The tenant. Without it, the TenantContext of the thread that opens the graph decides", LOCAL,
      String.class);

  public static final ConfigOption<String> GRAPH = new ConfigOption<>(NAMESPACE, "graph",
      "The graph's name within the tenant. Without it, graph.graphname or else janusgraph", LOCAL,
      String.class);

  public static final ConfigOption<Integer> POOL_SIZE = new ConfigOption<>(NAMESPACE, "pool-size",
      "The most connections to each database", LOCAL, 10, ConfigOption.positiveInt());

  private Options() {}
}

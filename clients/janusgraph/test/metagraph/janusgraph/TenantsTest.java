package metagraph.janusgraph;

import static metagraph.janusgraph.Database.HOME;
import static metagraph.janusgraph.Database.OTHER;
import static metagraph.janusgraph.Database.configuration;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.AUTH_PASSWORD;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.GRAPH_NAME;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.core.schema.ConsistencyModifier;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.configuration.ModifiableConfiguration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Whole graphs, while things happen to their tenants. */
@Timeout(120)
class TenantsTest {
  private final String tenant = HOME.newTenant();
  private final List<JanusGraph> opened = new ArrayList<>();

  @AfterEach
  void close() {
    opened.forEach(JanusGraph::close);
  }

  @Test
  void graphsOfOtherTenantsAndNamesAreApart() throws BackendException {
    String second = HOME.newTenant();
    JanusGraph plain = open(configuration(tenant));
    JanusGraph named = open(configuration(tenant).set(Options.GRAPH, "janus"));
    JanusGraph ofContext = TenantContext.with(second, () -> open(configuration()));
    assertEquals("default", TenantContext.current());
    add(plain, "plain");
    add(named, "named");
    TenantContext.with(tenant, () -> add(ofContext, "context"));

    assertEquals(List.of("named"), names(named));
    JanusGraphFactory.drop(named);
    assertEquals(
        List.of("plain"), names(TenantContext.with(second, () -> open(configuration(tenant)))));
    assertEquals(List.of("context"), names(open(configuration(second))));
    assertEquals(List.of("janusgraph"),
        HOME.query(
            "SELECT DISTINCT split_part(store, '/', 1) FROM metagraph.kcv_stores(?)", tenant));
  }

  @Test
  void aThreadsTenantIsNotTrustedForADropOrASharedName() {
    JanusGraph own = open(configuration(tenant));
    add(own, "kept");
    JanusGraph other = TenantContext.with(HOME.newTenant(), () -> open(configuration()));
    TenantContext.with(
        tenant, () -> assertThrows(BackendException.class, () -> JanusGraphFactory.drop(other)));
    assertEquals(List.of("kept"), names(own));
    TenantContext.with(tenant,
        ()
            -> assertThrows(BackendException.class,
                () -> new MetagraphStoreManager(configuration().set(GRAPH_NAME, "shared"))));
  }

  @Test
  void aGraphLeavesTheCatalogAlone() throws BackendException {
    String cells = "SELECT c::text FROM unnest('{edgestore,graphindex}'::text[]) s,"
        + " metagraph.kcv_keys(s, tenant => ?) c";
    List<String> before = HOME.query(cells, tenant);
    JanusGraph graph = open(configuration(tenant));
    add(graph, "a");
    JanusGraphFactory.drop(graph);
    assertNotEquals(List.of(), before);
    assertEquals(before, HOME.query(cells, tenant));
    assertEquals(List.of(), HOME.query("SELECT * FROM metagraph.verify(tenant => ?)", tenant));
  }

  @Test
  void anIndexTakesLongValues() {
    JanusGraph graph = open(configuration(tenant));
    JanusGraphManagement schema = graph.openManagement();
    schema.buildIndex("byName", Vertex.class)
        .addKey(schema.makePropertyKey("name").dataType(String.class).make())
        .buildCompositeIndex();
    schema.commit();
    StringBuilder start = new StringBuilder();
    new Random(1).ints(15_000, 'a', 'z').forEach(start::appendCodePoint);
    add(graph, start + "1");
    Object second = add(graph, start + "2");
    assertEquals(List.of(second), graph.traversal().V().has("name", start + "2").id().toList());
  }

  @Test
  void aGraphIsReadAndWrittenThroughResharding() {
    JanusGraph graph = open(configuration(tenant));
    long count = 0;
    for (int shards : new int[] {8, 2}) {
      for (int i = 0; i < 2000; i++, count++) {
        graph.addVertex("name", "n");
      }
      graph.tx().commit();
      HOME.query("SELECT metagraph.reshard(?, tenant => ?)", shards, tenant);
      do {
        add(graph, "n");
        assertEquals(++count, names(graph).size());
      } while (HOME.query("SELECT 1 FROM metagraph.tenants WHERE name = ? AND shards = ?", tenant,
                       shards)
                   .isEmpty());
    }
    assertEquals(count, names(graph).size());
  }

  @Test
  void aCommitThatTakesALockWaitsOutAFreeze() throws Exception {
    JanusGraph graph = open(configuration(tenant));
    JanusGraphManagement schema = graph.openManagement();
    schema.setConsistency(schema.buildIndex("byName", Vertex.class)
                              .addKey(schema.makePropertyKey("name").dataType(String.class).make())
                              .unique()
                              .buildCompositeIndex(),
        ConsistencyModifier.LOCK);
    schema.commit();
    writeThroughAFreeze(graph);
  }

  @Test
  void aCommitWaitsOutAFreeze() throws Exception {
    writeThroughAFreeze(open(configuration(tenant)));
  }

  private void writeThroughAFreeze(JanusGraph graph) throws Exception {
    add(graph, "a");
    HOME.query("SELECT metagraph.freeze_tenant(?)", tenant);
    CompletableFuture<Object> write = CompletableFuture.supplyAsync(() -> add(graph, "b"));
    assertThrows(TimeoutException.class, () -> write.get(500, TimeUnit.MILLISECONDS));
    assertEquals(List.of("a"), names(graph));
    HOME.query("SELECT metagraph.thaw_tenant(?)", tenant);
    write.get();
    assertEquals(List.of("a", "b"), names(graph));
  }

  @Test
  void anOpenTransactionFollowsItsTenantToAnotherServer() {
    JanusGraph graph = open(configuration(tenant));
    add(graph, "a");
    graph.addVertex("name", "b");

    OTHER.createTenant(tenant);
    for (String store : HOME.query("SELECT * FROM metagraph.kcv_stores(?)", tenant)) {
      OTHER.query("SELECT metagraph.kcv_create_store(?, ?)", store, tenant);
      String cells =
          HOME.query("SELECT json_agg(c) FROM metagraph.kcv_keys(?, tenant => ?) c", store, tenant)
              .get(0);
      OTHER.query("SELECT metagraph.kcv_mutate(?, g_key, ARRAY[g_column], ARRAY[g_value], NULL, ?)"
              + " FROM json_to_recordset(?::json) AS c (g_key bytea, g_column bytea, g_value bytea)",
          store, tenant, cells);
    }
    HOME.query("SELECT metagraph.add_data_source('other', ?)", OTHER.address + " user=nobody");
    HOME.query(
        "SELECT metagraph.drop_tenant(?), metagraph.place_tenant(?, 'other')", tenant, tenant);

    graph.tx().commit();
    assertEquals(List.of("a", "b"), names(graph));
    assertEquals(List.of("a", "b"), names(open(configuration(tenant))));
    assertRefused(configuration(tenant).set(AUTH_PASSWORD, "wrong"), "password authentication");
  }

  @Test
  void aGraphOutlivesItsConnections() {
    JanusGraph graph = open(configuration(tenant));
    add(graph, "a");
    graph.addVertex("name", "b");
    assertNotEquals(List.of(),
        HOME.query("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
            + " WHERE datname = current_database() AND usename = 'graph_writer'"));
    graph.tx().commit();
    assertEquals(List.of("a", "b"), names(graph));
  }

  @Test
  void connectionsRetireBeforeTheServerEndsThem() throws Exception {
    String url = HOME.address + " application_name=brief options='-c idle_session_timeout=6s'";
    String connections = "SELECT pid FROM pg_stat_activity WHERE application_name = 'brief'";
    String ended = "SELECT sessions_fatal FROM pg_stat_database WHERE datname = current_database()";
    List<String> before = HOME.query(ended);
    MetagraphStoreManager manager =
        new MetagraphStoreManager(configuration(tenant).set(Options.URL, url));
    assertNotEquals(List.of(), HOME.query(connections));
    waitFor(() -> HOME.query(connections).isEmpty());
    assertEquals(before, HOME.query(ended));
    manager.close();
  }

  @Test
  void badSettingsAreExplained() {
    assertRefused(configuration("absent"), "tenant \"absent\"");
    assertRefused(configuration(tenant).set(Options.GRAPH, "a/b"), "\"a/b\" is empty or has a /");
    assertRefused(configuration(tenant).set(Options.URL, "nonsense"), "storage.metagraph.url: ");
    assertRefused(configuration(tenant).set(Options.URL, HOME.address + " dbname=absent"),
        "\"absent\" does not exist");
    ModifiableConfiguration lacking = configuration(tenant);
    lacking.remove(Options.URL);
    assertRefused(lacking, "storage.metagraph.url is not set");
    HOME.query("SELECT metagraph.grant_tenant(?, 'graph_writer', 'read')", tenant);
    assertRefused(configuration(tenant), "needs the level \"write\"");
  }

  private JanusGraph open(ModifiableConfiguration configuration) {
    opened.add(JanusGraphFactory.open(configuration));
    return opened.get(opened.size() - 1);
  }

  private void assertRefused(ModifiableConfiguration configuration, String reason) {
    Exception refusal = assertThrows(RuntimeException.class, () -> open(configuration));
    String messages = ExceptionUtils.getThrowableList(refusal).toString();
    assertTrue(messages.contains(reason), messages);
  }

  private static Object add(JanusGraph graph, String name) {
    Object id = graph.addVertex("name", name).id();
    graph.tx().commit();
    return id;
  }

  private static List<Object> names(JanusGraph graph) {
    List<Object> names = graph.traversal().V().values("name").order().toList();
    graph.tx().rollback();
    return names;
  }

  private static void waitFor(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(200);
    }
  }
}

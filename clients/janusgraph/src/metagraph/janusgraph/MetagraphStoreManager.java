package metagraph.janusgraph;

import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.GRAPH_NAME;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.STORAGE_TRANSACTIONAL;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.STORAGE_WRITE_WAITTIME;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.buildGraphConfiguration;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.BaseTransactionConfig;
import org.janusgraph.diskstorage.PermanentBackendException;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.StoreMetaData;
import org.janusgraph.diskstorage.common.AbstractStoreManager;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.keycolumnvalue.KCVMutation;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStore;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStoreManager;
import org.janusgraph.diskstorage.keycolumnvalue.KeyRange;
import org.janusgraph.diskstorage.keycolumnvalue.StandardStoreFeatures;
import org.janusgraph.diskstorage.keycolumnvalue.StoreFeatures;
import org.janusgraph.diskstorage.keycolumnvalue.StoreTransaction;
import org.janusgraph.diskstorage.util.BackendOperation;

/**
 * The class to name in {@code storage.backend}. It keeps a graph in the named stores {@code
 * GRAPH/STORE} of one tenant, and so never touches the tenant's catalog.
 */
public final class MetagraphStoreManager
    extends AbstractStoreManager implements KeyColumnValueStoreManager {
  private static final String OWN_STORES =
      " FROM metagraph.kcv_stores(?) WHERE starts_with(store, ?)";

  private final String prefix;
  private final Tenant tenant;
  private final StoreFeatures features;
  private final Duration writersPatience;
  private final Map<String, MetagraphStore> stores = new HashMap<>();

  public MetagraphStoreManager(Configuration configuration) throws BackendException {
    super(configuration);
    prefix = graphName(configuration) + "/";
    writersPatience = configuration.get(STORAGE_WRITE_WAITTIME);
    StandardStoreFeatures.Builder declared = new StandardStoreFeatures.Builder();
    declared.persists(true).transactional(transactional).multiQuery(true).batchMutation(true);
    // Scans that run side by side could see different keys, so a job must take one for all slices.
    declared.orderedScan(true).unorderedScan(true).consistentScan(false);
    // Unless told that other JVMs may share the graph, JanusGraph can give an id out twice.
    declared.distributed(true).optimisticLocking(true).supportsInterruption(false);
    // Claims of locks and ids must be seen before their transaction ends.
    declared.keyConsistent(buildGraphConfiguration().set(STORAGE_TRANSACTIONAL, false));
    features = declared.build();
    if (configuration.has(GRAPH_NAME))
      requireOwnTenant("graph.graphname, by which JanusGraph shares one graph among all threads,");
    tenant = new Tenant(configuration);
  }

  @Override
  public synchronized KeyColumnValueStore openDatabase(String name, StoreMetaData.Container unused)
      throws BackendException {
    if (!stores.containsKey(name)) {
      String stored = prefix + name;
      runPatiently("SELECT metagraph.kcv_create_store(?, ?)", stored, tenant.name());
      stores.put(name, new MetagraphStore(tenant, name, stored, storageConfig));
    }
    return stores.get(name);
  }

  @Override
  public StoreTransaction beginTransaction(BaseTransactionConfig config) {
    Configuration own = config.getCustomOptions();
    boolean isAtomic = transactional && (own == null || own.get(STORAGE_TRANSACTIONAL));
    return new MetagraphTransaction(config, tenant, !isAtomic, writersPatience);
  }

  @Override
  public void mutateMany(Map<String, Map<StaticBuffer, KCVMutation>> mutations, StoreTransaction tx)
      throws BackendException {
    Map<String, Map<StaticBuffer, KCVMutation>> stored = new HashMap<>();
    mutations.forEach((store, byKey) -> stored.put(prefix + store, byKey));
    ((MetagraphTransaction) tx).mutate(stored);
  }

  @Override
  public synchronized void clearStorage() throws BackendException {
    requireOwnTenant("dropping a graph, for which JanusGraph opens it again,");
    stores.clear();
    runPatiently("SELECT metagraph.kcv_drop_store(store, ?)" + OWN_STORES, tenant.name(),
        tenant.name(), prefix);
  }

  @Override
  public boolean exists() throws BackendException {
    List<String> found = new ArrayList<>();
    tenant.run(
        "SELECT store" + OWN_STORES, row -> found.add(row.getString(1)), tenant.name(), prefix);
    return !found.isEmpty();
  }

  @Override
  public void close() {
    tenant.close();
  }

  @Override
  public StoreFeatures getFeatures() {
    return features;
  }

  @Override
  public String getName() {
    return "metagraph:" + tenant.name() + "/" + prefix;
  }

  @Override
  public List<KeyRange> getLocalKeyPartition() {
    throw new UnsupportedOperationException("no keys are local to a JanusGraph instance");
  }

  /** The thread's tenant may be another one than that for which the graph was opened. */
  private void requireOwnTenant(String what) throws BackendException {
    if (!storageConfig.has(Options.TENANT))
      throw new PermanentBackendException(what + " needs storage.metagraph.tenant");
  }

  private void runPatiently(String sql, Object... arguments) throws BackendException {
    BackendOperation.executeDirect(() -> {
      tenant.run(sql, row -> {}, arguments);
      return null;
    }, writersPatience);
  }

  private static String graphName(Configuration configuration) throws BackendException {
    String name = configuration.has(Options.GRAPH) ? configuration.get(Options.GRAPH)
        : configuration.has(GRAPH_NAME)            ? configuration.get(GRAPH_NAME)
                                                   : "janusgraph";
    if (name.isEmpty() || name.contains("/"))
      throw new PermanentBackendException("the graph's name \"" + name + "\" is empty or has a /");
    return name;
  }
}

package metagraph.janusgraph;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.BaseTransactionConfig;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.common.AbstractStoreTransaction;
import org.janusgraph.diskstorage.keycolumnvalue.KCVMutation;
import org.janusgraph.diskstorage.util.BackendOperation;

/**
 * Keeps its writes until the commit, which sends them as one statement. Its reads see what is
 * committed, and its own writes over that.
 *
 * <p>It thus holds no connection and no lock between calls, and a call that has failed can be tried
 * again, even on another server.
 */
final class MetagraphTransaction extends AbstractStoreTransaction {
  private final Tenant tenant;
  private final boolean writesAtOnce;
  private final Duration patience;
  /** All writers take the stores in this order, and the server takes their cells in one. */
  private final SortedMap<String, Changes> byStore = new TreeMap<>();

  MetagraphTransaction(
      BaseTransactionConfig config, Tenant tenant, boolean writesAtOnce, Duration patience) {
    super(config);
    this.tenant = tenant;
    this.writesAtOnce = writesAtOnce;
    this.patience = patience;
  }

  /** Null if it has none. */
  synchronized Changes changesOf(String store) {
    return byStore.get(store);
  }

  /** By the stores' names on the server. */
  synchronized void mutate(Map<String, Map<StaticBuffer, KCVMutation>> mutations)
      throws BackendException {
    mutations.forEach((store, byKey) -> byKey.forEach((key, mutation) -> {
      byStore.computeIfAbsent(store, name -> new Changes())
          .add(key, mutation.getAdditions(), mutation.getDeletions());
    }));
    if (writesAtOnce) commit();
  }

  @Override
  public synchronized void commit() throws BackendException {
    if (byStore.isEmpty()) return;
    try {
      // JanusGraph waits neither for a commit nor for the claim of a lock.
      BackendOperation.executeDirect(this::send, patience);
    } finally {
      byStore.clear();
    }
  }

  @Override
  public synchronized void rollback() {
    byStore.clear();
  }

  private Void send() throws BackendException {
    StringJoiner sql = new StringJoiner(", ", "SELECT ", "");
    List<Object> arguments = new ArrayList<>();
    byStore.forEach((store, changes) -> {
      sql.add("metagraph.kcv_mutate_many(?, ?, ?, ?, ?, ?, ?)");
      arguments.add(store);
      arguments.addAll(changes.toArrays());
      arguments.add(tenant.name());
    });
    tenant.write(sql.toString(), arguments.toArray());
    return null;
  }
}

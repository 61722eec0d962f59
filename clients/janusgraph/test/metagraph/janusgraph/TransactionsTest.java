package metagraph.janusgraph;

import static metagraph.janusgraph.Database.HOME;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.PAGE_SIZE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.PermanentBackendException;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.KCVMutation;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStore;
import org.janusgraph.diskstorage.keycolumnvalue.KeyIterator;
import org.janusgraph.diskstorage.keycolumnvalue.KeyRangeQuery;
import org.janusgraph.diskstorage.keycolumnvalue.KeySlicesIterator;
import org.janusgraph.diskstorage.keycolumnvalue.KeysQueriesGroup;
import org.janusgraph.diskstorage.keycolumnvalue.MultiKeysQueryGroups;
import org.janusgraph.diskstorage.keycolumnvalue.MultiSlicesQuery;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.diskstorage.keycolumnvalue.StoreTransaction;
import org.janusgraph.diskstorage.util.BufferUtil;
import org.janusgraph.diskstorage.util.StandardBaseTransactionConfig;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.diskstorage.util.StaticArrayEntry;
import org.janusgraph.diskstorage.util.time.TimestampProviders;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

class TransactionsTest {
  private static final SliceQuery ALL =
      new SliceQuery(BufferUtil.zeroBuffer(1), BufferUtil.oneBuffer(9));

  private final Random random = new Random(1);
  private final String tenant = HOME.newTenant();
  private MetagraphStoreManager manager;
  private KeyColumnValueStore store;

  @BeforeEach
  void open() throws BackendException {
    manager = new MetagraphStoreManager(Database.configuration(tenant).set(PAGE_SIZE, 3));
    store = manager.openDatabase("a");
    manager.openDatabase("b");
  }

  @AfterEach
  void close() {
    manager.close();
  }

  @Test
  void aTransactionSeesItsOwnWritesAndOthersOnlyItsCommit() throws BackendException {
    Map<StaticBuffer, Map<StaticBuffer, Entry>> committed = new TreeMap<>();
    for (int round = 0; round < 60; round++) {
      Map<StaticBuffer, Map<StaticBuffer, Entry>> own = new TreeMap<>();
      committed.forEach((key, cells) -> own.put(key, new TreeMap<>(cells)));
      StoreTransaction tx = begin();
      for (int step = 0; step < 8; step++) {
        StaticBuffer key = name();
        List<StaticBuffer> deletions = names(random.nextInt(12));
        List<Entry> additions = new ArrayList<>();
        names(random.nextInt(4)).forEach(each -> additions.add(StaticArrayEntry.of(each, name())));
        store.mutate(key, additions, deletions, tx);
        Map<StaticBuffer, Entry> cells = own.computeIfAbsent(key, k -> new TreeMap<>());
        deletions.forEach(cells::remove);
        additions.forEach(entry -> cells.put(entry.getColumn(), entry));
      }
      compare(own, tx);
      compare(committed, begin());
      if (random.nextInt(4) == 0) {
        tx.rollback();
      } else {
        tx.commit();
        committed = own;
      }
    }
  }

  @Test
  void aCommitThatFailsInOneStoreWritesToNone() throws BackendException {
    StoreTransaction tx = begin();
    manager.mutateMany(Map.of("a", cells(5), "b", cells(5)), tx);
    HOME.query("SELECT metagraph.kcv_drop_store('janusgraph/b', ?)", tenant);
    assertThrows(PermanentBackendException.class, tx::commit);
    assertEquals(List.of(),
        HOME.query("SELECT * FROM metagraph.kcv_keys('janusgraph/a', tenant => ?)", tenant));
  }

  /** It commits, and then waits for a standby that does not exist until its connection is cut. */
  @Test
  @Timeout(120)
  void aCommitWhoseReplyIsLostIsNotSentAgain() throws Exception {
    MetagraphStoreManager waiting = new MetagraphStoreManager(Database.configuration(tenant).set(
        Options.URL, HOME.address + " options='-c synchronous_commit=on'"));
    StoreTransaction tx =
        waiting.beginTransaction(StandardBaseTransactionConfig.of(TimestampProviders.MICRO));
    waiting.mutateMany(Map.of("a", cells(1)), tx);
    CompletableFuture<BackendException> commit = CompletableFuture.supplyAsync(
        () -> assertThrows(PermanentBackendException.class, tx::commit));
    while (
        HOME.query(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
            .isEmpty()) {
      Thread.sleep(20);
    }
    assertTrue(commit.get().getMessage().contains("may or may not"), commit.get().getMessage());
    waiting.close();
  }

  @Test
  void aBatchIsOneRoundTrip() throws Throwable {
    List<StaticBuffer> keys = new ArrayList<>(cells(2000).keySet());
    assertEquals(1, roundTrips(() -> {
      StoreTransaction tx = begin();
      manager.mutateMany(Map.of("a", cells(2000), "b", cells(10)), tx);
      manager.mutateMany(Map.of("b", cells(20)), tx);
      tx.commit();
    }));
    assertEquals(
        1, roundTrips(() -> assertEquals(2000, store.getSlice(keys, ALL, begin()).size())));
    List<SliceQuery> slices = List.of(ALL, ALL.updateLimit(1));
    assertEquals(1, roundTrips(() -> store.getMultiSlices(groups(keys, keys, slices), begin())));
  }

  /** The least of three, since the pool may open or check a connection. */
  private static int roundTrips(Executable work) throws Throwable {
    Logger protocol = Logger.getLogger("org.postgresql.core.v3.QueryExecutorImpl");
    AtomicInteger syncs = new AtomicInteger();
    protocol.setLevel(Level.FINEST);
    protocol.setFilter(record -> {
      syncs.addAndGet(record.getMessage().contains("FE=> Sync") ? 1 : 0);
      return false;
    });
    int least = Integer.MAX_VALUE;
    for (int i = 0; i < 3; i++) {
      work.execute();
      least = Math.min(least, syncs.getAndSet(0));
    }
    protocol.setLevel(null);
    return least;
  }

  private void compare(Map<StaticBuffer, Map<StaticBuffer, Entry>> model, StoreTransaction tx)
      throws BackendException {
    SliceQuery slice = new SliceQuery(name(), name()).setLimit(1 + random.nextInt(4));
    List<SliceQuery> slices = List.of(slice, ALL);
    List<StaticBuffer> some = names(4);
    List<StaticBuffer> others = names(3);
    var found = store.getMultiSlices(groups(some, others, slices), tx);
    for (SliceQuery each : slices) {
      for (StaticBuffer key : each == slice ? some : others) {
        assertEquals(sliceOf(model, key, each), new ArrayList<>(found.get(each).get(key)));
      }
    }

    KeyRangeQuery range = new KeyRangeQuery(name(), name(), slice);
    KeyIterator inRange = store.getKeys(range, tx);
    KeySlicesIterator all = store.getKeys(new MultiSlicesQuery(slices), tx);
    for (StaticBuffer key : model.keySet()) {
      List<Entry> expected = sliceOf(model, key, slice);
      if (!expected.isEmpty() && key.compareTo(range.getKeyStart()) >= 0
          && key.compareTo(range.getKeyEnd()) < 0) {
        assertEquals(key, inRange.next());
        assertEquals(expected, listOf(inRange.getEntries()));
      }
      if (!model.get(key).isEmpty()) {
        assertEquals(key, all.next());
        assertEquals(expected, listOf(all.getEntries().get(slice)));
        assertEquals(sliceOf(model, key, ALL), listOf(all.getEntries().get(ALL)));
      }
    }
    assertEquals(List.of(), listOf(inRange));
    assertEquals(List.of(), listOf(all));
  }

  private static List<Entry> sliceOf(
      Map<StaticBuffer, Map<StaticBuffer, Entry>> model, StaticBuffer key, SliceQuery slice) {
    return model.getOrDefault(key, Map.of())
        .values()
        .stream()
        .filter(entry -> slice.contains(entry.getColumn()))
        .limit(slice.getLimit())
        .collect(Collectors.toList());
  }

  private static <T> List<T> listOf(Iterator<T> items) {
    List<T> list = new ArrayList<>();
    items.forEachRemaining(list::add);
    return list;
  }

  private static MultiKeysQueryGroups<StaticBuffer, SliceQuery> groups(
      List<StaticBuffer> some, List<StaticBuffer> others, List<SliceQuery> slices) {
    return new MultiKeysQueryGroups<>(
        List.of(new KeysQueriesGroup<>(some, slices), new KeysQueriesGroup<>(others, slices)),
        null);
  }

  private static Map<StaticBuffer, KCVMutation> cells(int count) {
    Map<StaticBuffer, KCVMutation> cells = new HashMap<>();
    for (long i = 0; i < count; i++) {
      StaticBuffer name = BufferUtil.getLongBuffer(i);
      cells.put(name, new KCVMutation(List.of(StaticArrayEntry.of(name, name)), List.of()));
    }
    return cells;
  }

  /** One of 24, of which most are too long for a B-tree and differ only at their ends. */
  private StaticBuffer name() {
    byte[] bytes = new byte[new int[] {1, 4000, 40_000}[random.nextInt(3)]];
    Arrays.fill(bytes, (byte) 0x60);
    bytes[bytes.length - 1] = (byte) (random.nextInt(8) * 0x20);
    return StaticArrayBuffer.of(bytes);
  }

  private List<StaticBuffer> names(int count) {
    List<StaticBuffer> names = new ArrayList<>();
    while (names.size() < count) {
      names.add(name());
    }
    return names;
  }

  private StoreTransaction begin() {
    return manager.beginTransaction(StandardBaseTransactionConfig.of(TimestampProviders.MICRO));
  }
}

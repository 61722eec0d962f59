package metagraph.janusgraph;

import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.PAGE_SIZE;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.STORAGE_READ_WAITTIME;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.EntryList;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.keycolumnvalue.KCVMutation;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStore;
import org.janusgraph.diskstorage.keycolumnvalue.KeyIterator;
import org.janusgraph.diskstorage.keycolumnvalue.KeyRangeQuery;
import org.janusgraph.diskstorage.keycolumnvalue.KeySliceQuery;
import org.janusgraph.diskstorage.keycolumnvalue.KeySlicesIterator;
import org.janusgraph.diskstorage.keycolumnvalue.KeysQueriesGroup;
import org.janusgraph.diskstorage.keycolumnvalue.MultiKeysQueryGroups;
import org.janusgraph.diskstorage.keycolumnvalue.MultiSlicesQuery;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.diskstorage.keycolumnvalue.StoreTransaction;
import org.janusgraph.diskstorage.util.RecordIterator;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;

/** One named store. A read of any number of keys and slices is one round trip. */
final class MetagraphStore implements KeyColumnValueStore {
  private static final String SLICES =
      "SELECT g_column, g_value, g_key FROM metagraph.kcv_get_slices(?, ?, ?, ?, ?, ?)";
  /** Each slice has a stretch of one array of keys. */
  private static final String MANY_SLICES = "SELECT g_column, g_value, g_key, n"
      + " FROM unnest(?, ?, ?, ?, ?) WITH ORDINALITY AS q (first, last, lo, hi, most, n),"
      + " metagraph.kcv_get_slices(?, (?)[first:last], lo, hi, most, ?)";
  private static final String KEYS =
      "SELECT g_column, g_value, g_key FROM metagraph.kcv_keys(?, ?, ?, ?, ?, ?, ?, ?)";
  private static final StaticBuffer FIRST = StaticArrayBuffer.of(new byte[0]);

  private final Tenant tenant;
  private final String name;
  private final String storedName;
  private final int pageSize;
  private final Duration patience;

  MetagraphStore(Tenant tenant, String name, String storedName, Configuration configuration) {
    this.tenant = tenant;
    this.name = name;
    this.storedName = storedName;
    pageSize = Math.max(configuration.get(PAGE_SIZE), 1);
    patience = configuration.get(STORAGE_READ_WAITTIME);
  }

  @Override
  public EntryList getSlice(KeySliceQuery query, StoreTransaction tx) throws BackendException {
    return getSlice(List.of(query.getKey()), query, tx).get(query.getKey());
  }

  @Override
  public Map<StaticBuffer, EntryList> getSlice(
      List<StaticBuffer> keys, SliceQuery slice, StoreTransaction tx) throws BackendException {
    SliceRead read = new SliceRead(keys, slice, changesOf(tx));
    fetch(List.of(read));
    return read.result();
  }

  @Override
  public Map<SliceQuery, Map<StaticBuffer, EntryList>> getMultiSlices(
      MultiKeysQueryGroups<StaticBuffer, SliceQuery> groups, StoreTransaction tx)
      throws BackendException {
    List<SliceRead> reads = new ArrayList<>();
    for (KeysQueriesGroup<StaticBuffer, SliceQuery> group : groups.getQueryGroups()) {
      for (SliceQuery slice : group.getQueries()) {
        reads.add(new SliceRead(group.getKeysGroup(), slice, changesOf(tx)));
      }
    }
    return readAll(reads);
  }

  @Override
  public void mutate(StaticBuffer key, List<Entry> additions, List<StaticBuffer> deletions,
      StoreTransaction tx) throws BackendException {
    KCVMutation mutation = new KCVMutation(additions, deletions);
    ((MetagraphTransaction) tx).mutate(Map.of(storedName, Map.of(key, mutation)));
  }

  @Override
  public void acquireLock(
      StaticBuffer key, StaticBuffer column, StaticBuffer expected, StoreTransaction tx) {
    throw new UnsupportedOperationException("JanusGraph locks through stores of its own here");
  }

  @Override
  public KeyIterator getKeys(KeyRangeQuery query, StoreTransaction tx) {
    return new OneSliceScan(query.getKeyStart(), query.getKeyEnd(), query, tx);
  }

  @Override
  public KeyIterator getKeys(SliceQuery slice, StoreTransaction tx) {
    return new OneSliceScan(FIRST, null, slice, tx);
  }

  @Override
  public KeySlicesIterator getKeys(MultiSlicesQuery query, StoreTransaction tx) {
    return new ManySlicesScan(query.getQueries(), tx);
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public void close() {}

  private Changes changesOf(StoreTransaction tx) {
    return ((MetagraphTransaction) tx).changesOf(storedName);
  }

  private Map<SliceQuery, Map<StaticBuffer, EntryList>> readAll(List<SliceRead> reads)
      throws BackendException {
    fetch(reads);
    Map<SliceQuery, Map<StaticBuffer, EntryList>> result = new HashMap<>();
    for (SliceRead read : reads) {
      result.merge(read.slice, read.result(), (earlier, more) -> {
        earlier.putAll(more);
        return earlier;
      });
    }
    return result;
  }

  private void fetch(List<SliceRead> reads) throws BackendException {
    if (reads.size() == 1) {
      SliceRead read = reads.get(0);
      tenant.run(SLICES, read::add, storedName, Bytes.of(read.keys),
          Bytes.of(read.slice.getSliceStart()), Bytes.of(read.slice.getSliceEnd()), read.limit,
          tenant.name());
      return;
    }
    List<StaticBuffer> keys = new ArrayList<>();
    int[] firsts = new int[reads.size()];
    int[] lasts = new int[reads.size()];
    byte[][] starts = new byte[reads.size()][];
    byte[][] ends = new byte[reads.size()][];
    int[] limits = new int[reads.size()];
    for (int i = 0; i < reads.size(); i++) {
      SliceRead read = reads.get(i);
      if (i == 0 || !read.keys.equals(reads.get(i - 1).keys)) {
        keys.addAll(read.keys);
      }
      firsts[i] = keys.size() - read.keys.size() + 1;
      lasts[i] = keys.size();
      starts[i] = Bytes.of(read.slice.getSliceStart());
      ends[i] = Bytes.of(read.slice.getSliceEnd());
      limits[i] = read.limit;
    }
    Tenant.RowReader reader = row -> reads.get(row.getInt(4) - 1).add(row);
    tenant.run(MANY_SLICES, reader, firsts, lasts, starts, ends, limits, storedName, Bytes.of(keys),
        tenant.name());
  }

  /** With the keys that the transaction has changed, even those that are now empty. */
  private KeyScan.Page<List<Entry>> page(StaticBuffer start, StaticBuffer end,
      StaticBuffer columnStart, StaticBuffer columnEnd, int limit, StoreTransaction tx)
      throws BackendException {
    SortedMap<StaticBuffer, List<Entry>> rows = new TreeMap<>();
    Tenant.RowReader reader = row -> {
      rows.computeIfAbsent(Bytes.keyOf(row), key -> new ArrayList<>()).add(Bytes.entryOf(row));
    };
    tenant.run(KEYS, reader, storedName, Bytes.of(start), Bytes.of(end), Bytes.of(columnStart),
        Bytes.of(columnEnd), limit, pageSize, tenant.name());
    StaticBuffer next = rows.size() < pageSize ? null : Bytes.after(rows.lastKey());
    Changes changes = changesOf(tx);
    if (changes != null) {
      changes.keys(start, next == null ? end : next).forEach(key -> rows.put(key, List.of()));
    }
    return new KeyScan.Page<>(rows, next);
  }

  private final class OneSliceScan extends KeyScan<List<Entry>> implements KeyIterator {
    OneSliceScan(StaticBuffer first, StaticBuffer end, SliceQuery slice, StoreTransaction tx) {
      super(first, patience, start -> {
        Page<List<Entry>> page =
            page(start, end, slice.getSliceStart(), slice.getSliceEnd(), slice.getLimit(), tx);
        List<StaticBuffer> changed = new ArrayList<>(page.rows.keySet());
        changed.removeIf(key -> !page.rows.get(key).isEmpty());
        if (!changed.isEmpty()) {
          page.rows.putAll(getSlice(changed, slice, tx));
        }
        page.rows.values().removeIf(List::isEmpty);
        return page;
      });
    }

    @Override
    public RecordIterator<Entry> getEntries() {
      return records(current());
    }
  }

  private final class ManySlicesScan
      extends KeyScan<Map<SliceQuery, EntryList>> implements KeySlicesIterator {
    ManySlicesScan(List<SliceQuery> slices, StoreTransaction tx) {
      super(FIRST, patience, start -> {
        Page<List<Entry>> page = page(start, null, null, null, 1, tx);
        List<StaticBuffer> keys = new ArrayList<>(page.rows.keySet());
        List<SliceRead> reads = new ArrayList<>();
        slices.forEach(slice -> reads.add(new SliceRead(keys, slice, changesOf(tx))));
        SortedMap<StaticBuffer, Map<SliceQuery, EntryList>> rows = new TreeMap<>();
        readAll(reads).forEach((slice, byKey) -> byKey.forEach((key, entries) -> {
          rows.computeIfAbsent(key, k -> new HashMap<>()).put(slice, entries);
        }));
        rows.values().removeIf(row -> row.values().stream().allMatch(List::isEmpty));
        return new Page<>(rows, page.next);
      });
    }

    @Override
    public Map<SliceQuery, RecordIterator<Entry>> getEntries() {
      Map<SliceQuery, RecordIterator<Entry>> entries = new HashMap<>();
      current().forEach((slice, list) -> entries.put(slice, records(list)));
      return entries;
    }
  }
}

package metagraph.janusgraph;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.EntryList;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.diskstorage.util.StaticArrayEntryList;

/** What a transaction has written to one store and not yet sent. Threads may share it. */
final class Changes {
  /** By key and column. A null entry is a deletion. */
  private final NavigableMap<StaticBuffer, NavigableMap<StaticBuffer, Entry>> cells =
      new TreeMap<>();

  synchronized void add(StaticBuffer key, List<Entry> additions, List<StaticBuffer> deletions) {
    NavigableMap<StaticBuffer, Entry> columns = cells.computeIfAbsent(key, k -> new TreeMap<>());
    for (StaticBuffer column : deletions) columns.put(column, null);
    for (Entry entry : additions) columns.put(entry.getColumn(), entry);
  }

  /** Those in a range. A null end is none. */
  synchronized List<StaticBuffer> keys(StaticBuffer start, StaticBuffer end) {
    return cells.tailMap(start)
        .keySet()
        .stream()
        .takeWhile(key -> end == null || key.compareTo(end) < 0)
        .collect(Collectors.toList());
  }

  /** How many more stored cells a slice of these keys must read, in case some are deleted. */
  synchronized int mostHidden(List<StaticBuffer> keys) {
    int most = 0;
    for (StaticBuffer key : keys) {
      if (cells.containsKey(key)) most = Math.max(most, cells.get(key).size());
    }
    return most;
  }

  /** The slice as it will be after the commit. */
  synchronized EntryList applyTo(EntryList stored, StaticBuffer key, SliceQuery slice) {
    if (!cells.containsKey(key) && stored.size() <= slice.getLimit()) return stored;
    NavigableMap<StaticBuffer, Entry> merged = new TreeMap<>();
    for (Entry entry : stored) merged.put(entry.getColumn(), entry);
    if (cells.containsKey(key)) merged.putAll(cells.get(key));
    List<Entry> entries = new ArrayList<>();
    merged.forEach((column, entry) -> {
      if (entry != null && slice.contains(column) && entries.size() < slice.getLimit())
        entries.add(entry);
    });
    return StaticArrayEntryList.of(entries);
  }

  /** The five arrays that kcv_mutate_many takes, in order of keys. */
  synchronized List<byte[][]> toArrays() {
    List<StaticBuffer> keys = new ArrayList<>();
    List<StaticBuffer> columns = new ArrayList<>();
    List<StaticBuffer> values = new ArrayList<>();
    List<StaticBuffer> deletedKeys = new ArrayList<>();
    List<StaticBuffer> deletedColumns = new ArrayList<>();
    cells.forEach((key, ofKey) -> ofKey.forEach((column, entry) -> {
      (entry == null ? deletedKeys : keys).add(key);
      (entry == null ? deletedColumns : columns).add(column);
      if (entry != null) values.add(entry.getValue());
    }));
    return List.of(Bytes.of(keys), Bytes.of(columns), Bytes.of(values), Bytes.of(deletedKeys),
        Bytes.of(deletedColumns));
  }
}

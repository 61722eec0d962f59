package metagraph.janusgraph;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.EntryList;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.diskstorage.util.StaticArrayEntryList;

/** One slice of some keys: what to ask the server, and its rows under a transaction's changes. */
final class SliceRead {
  /** Each only once. */
  final List<StaticBuffer> keys = new ArrayList<>();
  final SliceQuery slice;
  final int limit;
  private final Changes changes;
  private final Map<StaticBuffer, List<Entry>> stored = new HashMap<>();

  /** The changes may be null. */
  SliceRead(List<StaticBuffer> wanted, SliceQuery slice, Changes changes) {
    this.slice = slice;
    this.changes = changes;
    for (StaticBuffer key : wanted) {
      if (stored.putIfAbsent(key, new ArrayList<>()) == null) {
        keys.add(key);
      }
    }
    long hidden = changes == null ? 0 : changes.mostHidden(keys);
    limit = (int) Math.min(slice.getLimit() + hidden, Integer.MAX_VALUE);
  }

  void add(ResultSet row) throws SQLException {
    stored.get(Bytes.keyOf(row)).add(Bytes.entryOf(row));
  }

  Map<StaticBuffer, EntryList> result() {
    Map<StaticBuffer, EntryList> result = new HashMap<>();
    stored.forEach((key, entries) -> {
      EntryList list = StaticArrayEntryList.of(entries);
      result.put(key, changes == null ? list : changes.applyTo(list, key, slice));
    });
    return result;
  }
}

package metagraph.janusgraph;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.diskstorage.util.StaticArrayEntry;

/** Between JanusGraph's buffers and the driver's arrays. */
final class Bytes {
  private Bytes() {}

  /** Null stays null. */
  static byte[] of(StaticBuffer buffer) {
    return buffer == null ? null : buffer.as(StaticBuffer.ARRAY_FACTORY);
  }

  static byte[][] of(List<StaticBuffer> buffers) {
    return buffers.stream().map(Bytes::of).toArray(byte[][] ::new);
  }

  /** The first that sorts after {@code buffer}. */
  static StaticBuffer after(StaticBuffer buffer) {
    return StaticArrayBuffer.of(Arrays.copyOf(of(buffer), buffer.length() + 1));
  }

  /** Of a row that has a cell's column, value and key. */
  static StaticBuffer keyOf(ResultSet row) throws SQLException {
    return StaticArrayBuffer.of(row.getBytes(3));
  }

  /** Of such a row. */
  static Entry entryOf(ResultSet row) throws SQLException {
    byte[] column = row.getBytes(1);
    byte[] value = row.getBytes(2);
    byte[] both = Arrays.copyOf(column, column.length + value.length);
    System.arraycopy(value, 0, both, column.length, value.length);
    return new StaticArrayEntry(both, column.length);
  }
}

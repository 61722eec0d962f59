package metagraph.janusgraph;

import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.SortedMap;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.BackendOperation;
import org.janusgraph.diskstorage.util.RecordIterator;

/** Walks keys in order, a page at a time, with a {@code T} for each. It holds no connection. */
class KeyScan<T> implements RecordIterator<StaticBuffer> {
  static final class Page<T> {
    final SortedMap<StaticBuffer, T> rows;
    /** Where the next page starts, or null if there is none. */
    final StaticBuffer next;

    Page(SortedMap<StaticBuffer, T> rows, StaticBuffer next) {
      this.rows = rows;
      this.next = next;
    }
  }

  interface Pages<T> {
    Page<T> from(StaticBuffer start) throws Exception;
  }

  private final Pages<T> pages;
  private final Duration patience;
  private StaticBuffer nextStart;
  private Iterator<Map.Entry<StaticBuffer, T>> rows = Collections.emptyIterator();
  private T current;

  KeyScan(StaticBuffer start, Duration patience, Pages<T> pages) {
    this.nextStart = start;
    this.pages = pages;
    this.patience = patience;
  }

  @Override
  public boolean hasNext() {
    while (!rows.hasNext() && nextStart != null) {
      Page<T> page = BackendOperation.execute(() -> pages.from(nextStart), patience);
      rows = page.rows.entrySet().iterator();
      nextStart = page.next;
    }
    return rows.hasNext();
  }

  @Override
  public StaticBuffer next() {
    if (!hasNext()) throw new NoSuchElementException();
    Map.Entry<StaticBuffer, T> row = rows.next();
    current = row.getValue();
    return row.getKey();
  }

  @Override
  public void close() {
    rows = Collections.emptyIterator();
    nextStart = null;
  }

  /** That of the key which {@link #next} last gave. */
  T current() {
    if (current == null) throw new IllegalStateException("the scan is not at a key");
    return current;
  }

  static <E> RecordIterator<E> records(Iterable<E> items) {
    Iterator<E> iterator = items.iterator();
    return new RecordIterator<>() {
      @Override
      public boolean hasNext() {
        return iterator.hasNext();
      }

      @Override
      public E next() {
        return iterator.next();
      }

      @Override
      public void close() {}
    };
  }
}

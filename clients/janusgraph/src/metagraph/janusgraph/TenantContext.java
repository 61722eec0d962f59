package metagraph.janusgraph;

import java.util.Objects;
import java.util.function.Supplier;

/**
 * The tenant of the graphs that a thread opens, unless their configuration names one.
 *
 * <p>A graph stays with the tenant for which it was opened, on every thread: JanusGraph caches its
 * schema and its blocks of ids, which would corrupt another tenant's graph.
 */
public final class TenantContext {
  private static final ThreadLocal<String> CURRENT = ThreadLocal.withInitial(() -> "default");

  private TenantContext() {}

  public static String current() {
    return CURRENT.get();
  }

  /** Runs {@code work} with {@code tenant} as this thread's. Calls may nest. */
  public static <T> T with(String tenant, Supplier<T> work) {
    String outer = CURRENT.get();
    CURRENT.set(Objects.requireNonNull(tenant, "tenant"));
    try {
      return work.get();
    } finally {
      CURRENT.set(outer);
    }
  }
}

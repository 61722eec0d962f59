package metagraph.janusgraph;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Connections to one database, shared by all graphs of the JVM that ask for the same ones. */
final class Pool {
  private static final Map<List<Object>, Pool> OPEN = new HashMap<>();

  private final List<Object> identity;
  private final HikariDataSource source = new HikariDataSource();
  private int users;
  private volatile boolean knowsLifetime;

  /** Connects only when asked to. Each call needs a {@link #release}. */
  static Pool acquire(String url, Properties login, int size, Duration timeout) {
    synchronized (OPEN) {
      Pool pool = OPEN.computeIfAbsent(List.of(url, login, size, timeout),
          identity -> new Pool(identity, url, login, size, timeout));
      pool.users++;
      return pool;
    }
  }

  private Pool(List<Object> identity, String url, Properties login, int size, Duration timeout) {
    this.identity = identity;
    source.setDriverClassName(org.postgresql.Driver.class.getName());
    source.setJdbcUrl(url);
    source.addDataSourceProperty("ApplicationName", "metagraph-janusgraph");
    source.addDataSourceProperty("tcpKeepAlive", "true");
    source.setDataSourceProperties(login);
    source.setMaximumPoolSize(size);
    source.setMinimumIdle(0);
    source.setConnectionTimeout(timeout.toMillis());
    source.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
  }

  void release() {
    synchronized (OPEN) {
      if (--users > 0) return;
      OPEN.remove(identity);
    }
    source.close();
  }

  /** It commits each statement. */
  Connection connect() throws SQLException {
    if (!knowsLifetime) retireBeforeTheServerDoes();
    return source.getConnection();
  }

  // HikariCP refuses a lifetime below 30 seconds at its start, but takes any later.
  private synchronized void retireBeforeTheServerDoes() throws SQLException {
    if (knowsLifetime) return;
    try (Connection connection = source.getConnection();
         Statement statement = connection.createStatement();
         ResultSet row = statement.executeQuery("SELECT 1000 * extract(epoch FROM"
             + " current_setting('idle_session_timeout')::interval)")) {
      row.next();
      long lifetime = row.getLong(1) * 3 / 4;
      if (lifetime > 0 && lifetime < source.getMaxLifetime()) {
        source.setMaxLifetime(lifetime);
        source.getHikariPoolMXBean().softEvictConnections();
      }
    }
    knowsLifetime = true;
  }
}

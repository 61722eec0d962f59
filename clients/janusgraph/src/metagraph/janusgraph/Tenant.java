package metagraph.janusgraph;

import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.AUTH_PASSWORD;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.AUTH_USERNAME;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.CONNECTION_TIMEOUT;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.PermanentBackendException;
import org.janusgraph.diskstorage.TemporaryBackendException;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLState;

/** Runs statements on the database where a tenant is, and follows it when it moves. */
final class Tenant {
  interface RowReader {
    void read(ResultSet row) throws SQLException;
  }

  private interface Work {
    void run(Connection connection) throws SQLException, BackendException;
  }

  /**
   * No connection; a conflict or a frozen tenant; a moved one; too many connections; a lock's
   * timeout; a server that stops or starts.
   */
  private static final Pattern TEMPORARY = Pattern.compile("08...|40...|3D000|53300|55P03|57P0.");

  private final String name;
  private final Configuration configuration;
  private final String homeUrl;
  private final Properties login = new Properties();
  private final Map<String, Pool> pools = new HashMap<>();
  private volatile boolean isClosed;
  private volatile Pool current;

  /** Fails at once if its database cannot be found, or the login may not write to it. */
  Tenant(Configuration configuration) throws BackendException {
    if (!configuration.has(Options.URL))
      throw new PermanentBackendException("storage.metagraph.url is not set");
    this.configuration = configuration;
    name = configuration.has(Options.TENANT) ? configuration.get(Options.TENANT)
                                             : TenantContext.current();
    homeUrl = jdbcUrl(configuration.get(Options.URL), "storage.metagraph.url");
    Properties noPassword = new Properties();
    noPassword.setProperty("password", ""); // Or .pgpass's for this server would go to all.
    Properties ofUrl = Driver.parseURL(homeUrl, noPassword);
    Map.of("user", AUTH_USERNAME, "password", AUTH_PASSWORD).forEach((key, option) -> {
      String value = configuration.has(option) ? configuration.get(option) : ofUrl.getProperty(key);
      if (value != null && !value.isEmpty()) login.setProperty(key, value);
    });
    try {
      locate();
      // JanusGraph does not close a manager whose first store it cannot open.
      run("SELECT metagraph.require_level('write', ?)", row -> {}, name);
    } catch (BackendException | RuntimeException e) {
      close();
      throw e;
    }
  }

  String name() {
    return name;
  }

  /** One round trip, in a transaction of its own. */
  void run(String sql, RowReader reader, Object... arguments) throws BackendException {
    onOwner(connection -> run(connection, sql, reader, arguments));
  }

  /**
   * The same, but a temporary failure has written nothing. Sent twice, it could undo a later
   * write.
   */
  void write(String sql, Object... arguments) throws BackendException {
    onOwner(connection -> {
      requireOpen(connection);
      try {
        run(connection, sql, row -> {}, arguments);
      } catch (SQLException e) {
        if (!PSQLState.isConnectionError(e.getSQLState())) throw e;
        throw new PermanentBackendException(
            "tenant \"" + name + "\": the commit may or may not have succeeded: " + e.getMessage(),
            e);
      }
    });
  }

  /** Reads the last words of a server that has ended an idle connection, without a round trip. */
  private static void requireOpen(Connection connection) throws SQLException {
    try {
      connection.unwrap(PGConnection.class).getNotifications();
    } catch (SQLException e) {
      connection.abort(Runnable::run);
      throw e;
    }
  }

  private void onOwner(Work work) throws BackendException {
    if (isClosed) throw new PermanentBackendException("the graph is closed");
    Pool pool = current;
    try (Connection connection = pool.connect()) {
      work.run(connection);
    } catch (SQLException e) {
      // Whatever the error: the database that a tenant has left may be gone altogether.
      try {
        locate();
      } catch (BackendException lookup) {
        e.addSuppressed(lookup);
      }
      String message = "tenant \"" + name + "\": " + e.getMessage();
      if (current != pool || isTemporary(e)) throw new TemporaryBackendException(message, e);
      throw new PermanentBackendException(message, e);
    }
  }

  synchronized void close() {
    isClosed = true;
    pools.values().forEach(Pool::release);
    pools.clear();
  }

  private void locate() throws BackendException {
    List<String> addresses = new ArrayList<>();
    try (Connection home = pool(homeUrl).connect()) {
      run(home, "SELECT address FROM metagraph.remote_tenants WHERE name = ?",
          row -> addresses.add(row.getString(1)), name);
    } catch (SQLException e) {
      throw new PermanentBackendException(
          "cannot look up tenant \"" + name + "\": " + e.getMessage(), e);
    }
    if (addresses.isEmpty()) {
      current = pool(homeUrl);
    } else {
      current = pool(jdbcUrl(addresses.get(0), "the data source of tenant \"" + name + "\""));
    }
  }

  private synchronized Pool pool(String url) throws BackendException {
    if (isClosed) throw new PermanentBackendException("the graph is closed");
    if (!pools.containsKey(url)) {
      // The driver would prefer the URL's login, which at a data source is somebody else's.
      String anonymous = url;
      for (String key : login.stringPropertyNames())
        anonymous = anonymous.replaceAll("(?<=[?&])" + key + "=[^&]*&?", "");
      pools.put(url,
          Pool.acquire(anonymous, login, configuration.get(Options.POOL_SIZE),
              configuration.get(CONNECTION_TIMEOUT)));
    }
    return pools.get(url);
  }

  private static String jdbcUrl(String address, String origin) throws BackendException {
    try {
      String url = Addresses.toJdbc(address);
      if (Driver.parseURL(url, null) == null)
        throw new IllegalArgumentException("the JDBC driver refuses the address");
      return url;
    } catch (IllegalArgumentException e) {
      throw new PermanentBackendException(origin + ": " + e.getMessage(), e);
    }
  }

  private static void run(Connection connection, String sql, RowReader reader, Object... arguments)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < arguments.length; i++) statement.setObject(i + 1, arguments[i]);
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) reader.read(rows);
      }
    }
  }

  private static boolean isTemporary(SQLException e) {
    if (e.getSQLState() == null)
      return e instanceof SQLTransientConnectionException; // The pool is busy.
    return TEMPORARY.matcher(e.getSQLState()).matches();
  }
}

package metagraph.janusgraph;

import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.AUTH_PASSWORD;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.AUTH_USERNAME;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.IDAUTHORITY_WAIT;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.STORAGE_BACKEND;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.buildGraphConfiguration;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.configuration.ModifiableConfiguration;

/** A database that test_janusgraph.py made, as its superuser. Graphs log in as mere writers. */
final class Database {
  static final Database HOME = new Database(System.getProperty("home"));
  /** On another server, which takes TCP and demands a password. */
  static final Database OTHER = new Database(System.getProperty("other"));
  static final String PASSWORD = System.getProperty("password");
  /** For the tests that need none of their own. */
  static final String TENANT = HOME.newTenant();

  final String address;

  private Database(String address) {
    this.address = address;
  }

  static ModifiableConfiguration configuration() {
    return buildGraphConfiguration()
        .set(STORAGE_BACKEND, MetagraphStoreManager.class.getName())
        .set(Options.URL, HOME.address)
        .set(AUTH_USERNAME, "graph_writer")
        .set(AUTH_PASSWORD, PASSWORD);
  }

  /** It waits less for ids than usual. */
  static ModifiableConfiguration configuration(String tenant) {
    return configuration().set(Options.TENANT, tenant).set(IDAUTHORITY_WAIT, Duration.ofMillis(50));
  }

  static MetagraphStoreManager manager() throws BackendException {
    return new MetagraphStoreManager(configuration(TENANT));
  }

  String newTenant() {
    return createTenant(UUID.randomUUID().toString());
  }

  String createTenant(String name) {
    query("SELECT metagraph.create_tenant(?, 3, '{base}')", name);
    query("SELECT metagraph.grant_tenant(?, 'graph_writer', 'write')", name);
    return name;
  }

  /** The first column. */
  List<String> query(String sql, Object... arguments) {
    try (Connection connection =
             DriverManager.getConnection(Addresses.toJdbc(address), "postgres", PASSWORD);
         PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < arguments.length; i++) {
        statement.setObject(i + 1, arguments[i]);
      }
      List<String> values = new ArrayList<>();
      for (ResultSet rows = statement.executeQuery(); rows.next();) {
        values.add(rows.getString(1));
      }
      return values;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}

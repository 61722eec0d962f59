package metagraph.janusgraph;

import java.util.UUID;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.IDAuthorityTest;
import org.janusgraph.diskstorage.configuration.WriteConfiguration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Its tests mostly wait for claims to settle, so they run at once, each on a graph of its own. */
@Execution(ExecutionMode.CONCURRENT)
class KitIdTest extends IDAuthorityTest {
  private final String graph = UUID.randomUUID().toString();

  @Override
  public MetagraphStoreManager openStorageManager() throws BackendException {
    return new MetagraphStoreManager(
        Database.configuration(Database.TENANT).set(Options.GRAPH, graph));
  }

  @Override
  @ParameterizedTest
  @MethodSource("configs")
  @Tag("long")
  @Execution(ExecutionMode.SAME_THREAD)
  public void testMultiIDAcquisition(WriteConfiguration configuration) throws Throwable {
    super.testMultiIDAcquisition(configuration);
  }
}

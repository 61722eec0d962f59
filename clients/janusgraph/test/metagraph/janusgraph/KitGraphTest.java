package metagraph.janusgraph;

import org.janusgraph.diskstorage.configuration.WriteConfiguration;
import org.janusgraph.graphdb.JanusGraphTest;
import org.junit.jupiter.api.Tag;

@Tag("long")
class KitGraphTest extends JanusGraphTest {
  @Override
  public WriteConfiguration getConfiguration() {
    // With the usual wait for ids, during which one test needs a second instance to read its log.
    return Database.configuration().set(Options.TENANT, Database.TENANT).getConfiguration();
  }
}

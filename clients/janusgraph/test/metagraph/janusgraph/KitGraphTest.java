package metagraph.janusgraph;

import org.janusgraph.diskstorage.configuration.WriteConfiguration;
import org.janusgraph.graphdb.JanusGraphTest;
import org.junit.jupiter.api.Tag;

@Tag("long")
class KitGraphTest extends JanusGraphTest {
  @Override
  public WriteConfiguration getConfiguration() {
    return Database.configuration(Database.TENANT).getConfiguration();
  }
}

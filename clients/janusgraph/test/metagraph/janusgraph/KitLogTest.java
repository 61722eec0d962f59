package metagraph.janusgraph;

import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.log.KCVSLogTest;

class KitLogTest extends KCVSLogTest {
  @Override
  public MetagraphStoreManager openStorageManager() throws BackendException {
    return Database.manager();
  }
}

package metagraph.janusgraph;

import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.LockKeyColumnValueStoreTest;
import org.janusgraph.diskstorage.configuration.Configuration;

class KitLockTest extends LockKeyColumnValueStoreTest {
  @Override
  public MetagraphStoreManager openStorageManager(int id, Configuration unused)
      throws BackendException {
    return Database.manager();
  }
}

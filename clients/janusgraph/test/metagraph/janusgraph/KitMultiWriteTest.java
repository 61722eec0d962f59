package metagraph.janusgraph;

import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.MultiWriteKeyColumnValueStoreTest;

class KitMultiWriteTest extends MultiWriteKeyColumnValueStoreTest {
  @Override
  public MetagraphStoreManager openStorageManager() throws BackendException {
    return Database.manager();
  }
}

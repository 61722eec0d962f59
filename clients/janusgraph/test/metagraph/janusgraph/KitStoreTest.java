package metagraph.janusgraph;

import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.STORAGE_TRANSACTIONAL;

import java.util.concurrent.ExecutionException;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.KeyColumnValueStoreTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class KitStoreTest extends KeyColumnValueStoreTest {
  private boolean isTransactional = true;

  @Override
  public MetagraphStoreManager openStorageManager() throws BackendException {
    return new MetagraphStoreManager(
        Database.configuration(Database.TENANT).set(STORAGE_TRANSACTIONAL, isTransactional));
  }

  @Override
  @Test
  @Tag("long")
  public void testConcurrentGetSlice()
      throws BackendException, ExecutionException, InterruptedException {
    super.testConcurrentGetSlice();
  }

  /** Its threads roll back each other's transactions, and expect the writes to stay. */
  @Override
  @Test
  @Tag("long")
  public void testConcurrentGetSliceAndMutate()
      throws BackendException, ExecutionException, InterruptedException {
    isTransactional = false;
    clopen();
    super.testConcurrentGetSliceAndMutate();
  }
}

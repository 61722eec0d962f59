package clients;

import static clients.Gateway.atlas;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import org.apache.atlas.AtlasClientV2;
import org.apache.atlas.model.impexp.AtlasExportRequest;
import org.apache.atlas.model.impexp.AtlasImportRequest;
import org.apache.atlas.model.impexp.AtlasImportResult;
import org.apache.atlas.model.instance.AtlasObjectId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransferTest {
  @TempDir Path folder;

  @Test
  void anExportGoesIntoAnotherTenant() throws Exception {
    Shop shop = new Shop();
    String file = folder.resolve("shop.zip").toString();
    AtlasExportRequest selection = new AtlasExportRequest();
    selection.setItemsToExport(List.of(new AtlasObjectId(shop.orders, "hive_table")));
    atlas.exportData(selection, file);

    AtlasClientV2 north =
        Gateway.connect("steward", Gateway.PASSWORD, Gateway.URL + "/tenant/north");
    AtlasImportRequest request = new AtlasImportRequest();
    request.setOption("transforms", "{\"hive_table\": {\"name\": [\"uppercase\"]}}");
    AtlasImportResult result = north.importData(request, file);
    assertEquals(AtlasImportResult.OperationStatus.SUCCESS, result.getOperationStatus());
    assertTrue(result.getProcessedEntities().contains(shop.orders));
    assertEquals(1, result.getMetrics().get("entity:hive_db:created"));
    assertEquals("default", result.getExportResult().getSourceClusterName());
    assertEquals("ORDERS", north.getEntityByGuid(shop.orders).getEntity().getAttribute("name"));
  }
}

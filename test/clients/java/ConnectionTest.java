package clients;

import static clients.Answers.assertRefused;
import static clients.Gateway.atlas;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.atlas.AtlasClientV2;
import org.apache.atlas.AtlasServiceException;
import org.apache.atlas.model.instance.AtlasEntity;
import org.apache.atlas.model.instance.AtlasEntity.AtlasEntitiesWithExtInfo;
import org.apache.atlas.model.instance.AtlasEntity.AtlasEntityWithExtInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ConnectionTest {
  @Test
  void theServerIsReadyAndActive() throws Exception {
    assertTrue(atlas.isServerReady());
    assertEquals("ACTIVE", atlas.getAdminStatus());
  }

  @Test
  void ofSeveralUrlsTheFirstActiveOneIsUsed() throws Exception {
    AtlasClientV2 client =
        Gateway.connect("analyst", Gateway.PASSWORD, Gateway.URL + "/nowhere", Gateway.URL);
    assertEquals("DataSet", client.getEntityDefByName("DataSet").getName());
  }

  @Test
  void aWrongPasswordIsUnauthorized() {
    AtlasClientV2 client = Gateway.connect("steward", "wrong", Gateway.URL);
    for (Executable call : List.<Executable>of(
             client::isServerReady, () -> client.purgeEntitiesByGuids(Set.of("a")))) {
      assertEquals(
          401, assertThrows(AtlasServiceException.class, call).getStatus().getStatusCode());
    }
  }

  @Test
  void aLargeBodyIsTakenOrItsRefusalArrives() throws Exception {
    AtlasEntitiesWithExtInfo batch = new AtlasEntitiesWithExtInfo();
    for (int i = 0; i < 500; ++i) {
      batch.addEntity(new AtlasEntity("DataSet",
          Map.of("qualifiedName", "set " + i, "name", "set", "description", "x".repeat(16_000))));
    }
    AtlasClientV2 stranger = Gateway.connect("steward", "wrong", Gateway.URL);
    assertEquals(401,
        assertThrows(AtlasServiceException.class, () -> stranger.createEntities(batch))
            .getStatus()
            .getStatusCode());
    assertEquals(500, atlas.createEntities(batch).getCreatedEntities().size());
  }

  @Test
  void aReaderCannotWrite() throws Exception {
    Shop shop = new Shop();
    AtlasClientV2 analyst = Gateway.connect("analyst", Gateway.PASSWORD, Gateway.URL);
    assertEquals("orders", analyst.getEntityHeaderByGuid(shop.orders).getDisplayText());
    assertRefused("403-00-001", () -> analyst.deleteEntityByGuid(shop.orders));
  }

  @Test
  void theBaseUrlPicksTheTenant() throws Exception {
    AtlasClientV2 north =
        Gateway.connect("steward", Gateway.PASSWORD, Gateway.URL + "/tenant/north");
    assertEquals("ACTIVE", north.getAdminStatus());
    var entity = new AtlasEntity("DataSet", Map.of("qualifiedName", "snow", "name", "snow"));
    String guid =
        north.createEntity(new AtlasEntityWithExtInfo(entity)).getFirstEntityCreated().getGuid();
    assertEquals("snow", north.getEntityHeaderByGuid(guid).getDisplayText());
    assertRefused("404-00-005", () -> atlas.getEntityByGuid(guid));
  }
}

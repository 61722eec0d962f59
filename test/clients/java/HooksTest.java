package clients;

import static clients.Answers.each;
import static clients.Gateway.atlas;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.core.type.TypeReference;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.atlas.model.instance.AtlasClassification;
import org.apache.atlas.model.instance.AtlasEntity;
import org.apache.atlas.model.instance.AtlasEntity.AtlasEntitiesWithExtInfo;
import org.apache.atlas.model.instance.AtlasObjectId;
import org.apache.atlas.model.notification.AtlasNotificationMessage;
import org.apache.atlas.model.notification.EntityNotification.EntityNotificationV2;
import org.apache.atlas.model.notification.HookNotification;
import org.apache.atlas.model.notification.MessageVersion;
import org.apache.atlas.type.AtlasType;
import org.apache.atlas.v1.model.instance.Referenceable;
import org.apache.atlas.v1.model.instance.Struct;
import org.apache.atlas.v1.model.notification.HookNotificationV1;
import org.junit.jupiter.api.Test;

/** Messages pass through the classes with which hooks write them and Ranger reads them. */
class HooksTest {
  private static void send(HookNotification... messages) throws Exception {
    atlas.postNotificationToTopic("ATLAS_HOOK", each(Arrays.asList(messages), HooksTest::record));
  }

  private static String record(HookNotification message) {
    return AtlasType.toV1Json(new AtlasNotificationMessage<>(new MessageVersion("1.0.0"), message));
  }

  private static Map<String, Object> named(String name) {
    return new HashMap<>(Map.of("qualifiedName", name, "name", name));
  }

  private static AtlasEntity stored(String type, String name) throws Exception {
    return atlas.getEntityByAttribute(type, Map.of("qualifiedName", name)).getEntity();
  }

  @Test
  void version2() throws Exception {
    AtlasEntity table = new AtlasEntity("hive_table", named("v2"));
    table.setAttribute("createTime", new Date(1616450674123L));
    send(new HookNotification.EntityCreateRequestV2("hive", new AtlasEntitiesWithExtInfo(table)));
    AtlasEntity created = stored("hive_table", "v2");
    assertEquals("hive", created.getCreatedBy());
    assertEquals(1616450674123L, created.getAttribute("createTime"));

    AtlasObjectId id = new AtlasObjectId("hive_table", "qualifiedName", "v2");
    send(new HookNotification.EntityDeleteRequestV2("hive", List.of(id)));
    assertEquals(AtlasEntity.Status.DELETED,
        atlas.getEntityByGuid(created.getGuid()).getEntity().getStatus());
  }

  @Test
  void version1() throws Exception {
    Referenceable db = new Referenceable("hive_db", named("db"));
    db.set("clusterName", "prod");
    Referenceable table = new Referenceable("hive_table", named("v1"));
    table.set("db", db);
    table.set("createTime", new Date(1616450674123L));
    Referenceable storage = new Referenceable("hive_storagedesc", named("storage"));
    storage.set("compressed", true);
    storage.set("table", table.getId());
    storage.set("sortCols", List.of(new Struct("hive_order", Map.of("col", "day", "order", 1))));
    table.set("sd", storage);
    Referenceable changes = new Referenceable("hive_table", new HashMap<>(Map.of("owner", "etl")));
    send(new HookNotificationV1.EntityCreateRequest("falcon", table),
        new HookNotificationV1.EntityPartialUpdateRequest(
            "falcon", "hive_table", "qualifiedName", "v1", changes));

    AtlasEntity created = stored("hive_table", "v1");
    assertEquals("etl", created.getAttribute("owner"));
    assertEquals(1616450674123L, created.getAttribute("createTime"));
    assertEquals(stored("hive_db", "db").getGuid(),
        ((Map<?, ?>) created.getRelationshipAttribute("db")).get("guid"));
    assertEquals(
        List.of(Map.of("typeName", "hive_order", "attributes", Map.of("col", "day", "order", 1))),
        stored("hive_storagedesc", "storage").getAttribute("sortCols"));
  }

  @Test
  void aNotification() {
    AtlasNotificationMessage<EntityNotificationV2> envelope =
        AtlasType.fromV1Json(System.getProperty("notification"), new TypeReference<>() {});
    assertEquals(0, envelope.getVersion().compareTo(new MessageVersion("1.0.0")));
    EntityNotificationV2 message = envelope.getMessage();
    assertEquals(EntityNotificationV2.OperationType.CLASSIFICATION_ADD, message.getOperationType());
    assertEquals(AtlasEntity.Status.ACTIVE, message.getEntity().getStatus());
    assertEquals("orders", message.getEntity().getAttribute("qualifiedName"));
    List<AtlasClassification> tags = message.getEntity().getClassifications();
    assertEquals(List.of("PII", "Secret"), each(tags, AtlasClassification::getTypeName));
    assertEquals("2030/01/01 00:00:00", tags.get(0).getValidityPeriods().get(0).getStartTime());
  }
}

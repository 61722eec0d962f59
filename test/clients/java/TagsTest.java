package clients;

import static clients.Answers.allBound;
import static clients.Answers.assertRefused;
import static clients.Answers.each;
import static clients.Gateway.atlas;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import org.apache.atlas.AtlasServiceException;
import org.apache.atlas.model.TimeBoundary;
import org.apache.atlas.model.instance.AtlasClassification;
import org.apache.atlas.model.instance.AtlasEntityHeader;
import org.apache.atlas.model.instance.AtlasEntityHeaders;
import org.apache.atlas.model.instance.AtlasRelatedObjectId;
import org.apache.atlas.model.instance.AtlasRelationship;
import org.apache.atlas.model.instance.ClassificationAssociateRequest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TagsTest {
  private static final AtlasClassification SECRET = new AtlasClassification("Top Secret");

  private Shop shop;

  @BeforeEach
  void load() throws Exception {
    shop = new Shop();
  }

  @Test
  void byGuid() throws Exception {
    AtlasClassification tag = Shop.pii(1);
    tag.addValityPeriod(new TimeBoundary("2020/01/01 00:00:00", "2999/01/01 00:00:00", "UTC"));
    atlas.addClassifications(shop.orders, List.of(tag));
    AtlasClassification stored = tags(shop.orders).get(0);
    assertEquals(tag.getValidityPeriods(), stored.getValidityPeriods());
    assertEquals(shop.orders, stored.getEntityGuid());

    stored.setAttribute("level", 2);
    atlas.updateClassifications(shop.orders, List.of(stored));
    assertEquals(List.of(stored), Shop.read(shop.orders).getClassifications());
    atlas.deleteClassifications(shop.orders, List.of(stored));
    assertEquals(List.of(), tags(shop.orders));
    assertRefused("404-00-003", () -> atlas.deleteClassification(shop.orders, "PII"));
  }

  @Test
  void byUniqueAttribute() throws Exception {
    Map<String, String> key = shop.key("orders");
    atlas.addClassifications("hive_table", key, List.of(Shop.pii(1)));
    atlas.updateClassifications("hive_table", key, List.of(Shop.pii(3)));
    assertEquals(3, tags(shop.orders).get(0).getAttribute("level"));
    atlas.removeClassification("hive_table", key, "PII");
    assertEquals(List.of(), tags(shop.orders));
  }

  @Test
  void manyEntitiesAtOnce() throws Exception {
    List<Map<String, Object>> keys = List.of(Map.copyOf(shop.key("report")));
    atlas.addClassification(
        new ClassificationAssociateRequest(List.of(shop.sales), "hive_table", keys, SECRET));
    for (String guid : List.of(shop.sales, shop.report)) {
      assertEquals(
          List.of("Top Secret"), atlas.getEntityHeaderByGuid(guid).getClassificationNames());
    }

    AtlasEntityHeader report = atlas.getEntityHeaderByGuid(shop.report);
    report.setClassifications(List.of(Shop.pii(2)));
    atlas.setClassifications(new AtlasEntityHeaders(Map.of(shop.report, report)));
    assertEquals(List.of("PII"), each(tags(shop.report), AtlasClassification::getTypeName));
  }

  @Test
  void aTagFollowsLineageUntilItIsBlocked() throws Exception {
    atlas.addClassifications(shop.orders, List.of(Shop.pii(1)));
    assertEquals(List.of(shop.orders), each(tags(shop.report), AtlasClassification::getEntityGuid));

    var outputs = allBound(
        Shop.read(shop.summarize).getRelationshipAttribute("outputs"), AtlasRelatedObjectId.class);
    AtlasRelationship link =
        atlas.getRelationshipByGuid(outputs.get(0).getRelationshipGuid()).getRelationship();
    link.setBlockedPropagatedClassifications(link.getPropagatedClassifications());
    link = atlas.updateRelationship(link);
    assertEquals(List.of("PII"),
        each(link.getBlockedPropagatedClassifications(), AtlasClassification::getTypeName));
    assertEquals(List.of(), tags(shop.report));

    atlas.removeClassification(shop.orders, "PII", shop.orders);
    assertEquals(List.of(), tags(shop.summarize));
  }

  private static List<AtlasClassification> tags(String guid) throws AtlasServiceException {
    return atlas.getClassifications(guid).getList();
  }
}

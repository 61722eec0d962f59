package clients;

import static clients.Answers.assertRefused;
import static clients.Answers.bound;
import static clients.Answers.each;
import static clients.Answers.names;
import static clients.Answers.sorted;
import static clients.Gateway.atlas;
import static org.apache.atlas.type.AtlasTypeUtil.createOptionalAttrDef;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.atlas.model.instance.AtlasEntity;
import org.apache.atlas.model.instance.AtlasEntity.AtlasEntityWithExtInfo;
import org.apache.atlas.model.instance.AtlasEntityHeader;
import org.apache.atlas.model.instance.AtlasRelatedObjectId;
import org.apache.atlas.model.instance.AtlasRelationship;
import org.apache.atlas.model.instance.AtlasStruct;
import org.apache.atlas.model.typedef.AtlasEntityDef;
import org.apache.atlas.type.AtlasType;
import org.apache.atlas.type.AtlasTypeUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EntitiesTest {
  private Shop shop;

  @BeforeEach
  void load() throws Exception {
    shop = new Shop();
  }

  @Test
  void creatingAndReading() throws Exception {
    assertEquals(List.of("customers", "id", "orders", "report", "sales", "summarize", "total"),
        names(shop.created.getCreatedEntities()));

    AtlasEntityWithExtInfo orders = atlas.getEntityByGuid(shop.orders);
    AtlasEntity table = orders.getEntity();
    assertEquals(shop.qualifiedName("orders"), table.getAttribute("qualifiedName"));
    assertEquals(AtlasEntity.Status.ACTIVE, table.getStatus());
    assertEquals("steward", table.getCreatedBy());
    assertEquals(table.getCreateTime(), table.getUpdateTime());
    var database = new AtlasRelatedObjectId((Map<?, ?>) table.getRelationshipAttribute("db"));
    assertEquals(shop.sales, database.getGuid());
    assertEquals(AtlasRelationship.Status.ACTIVE, database.getRelationshipStatus());
    assertEquals(List.of("id", "total"),
        sorted(
            orders.getReferredEntities().values(), column -> (String) column.getAttribute("name")));

    assertEquals(orders, atlas.getEntityByAttribute("hive_table", shop.key("orders")));
    assertNull(
        atlas.getEntityByGuid(shop.orders, true, true).getEntity().getRelationshipAttribute("db"));
    AtlasEntityHeader header = atlas.getEntityHeaderByGuid(shop.orders);
    assertEquals("bi", header.getAttribute("owner"));
    assertEquals(header, atlas.getEntityHeaderByAttribute("hive_table", shop.key("orders")));
  }

  @Test
  void readingMany() throws Exception {
    var byGuid = atlas.getEntitiesByGuids(List.of(shop.orders, shop.report));
    assertEquals(
        List.of(shop.orders, shop.report), each(byGuid.getEntities(), AtlasEntity::getGuid));
    var keys = List.of(shop.key("orders"), shop.key("nothing"), shop.key("report"));
    assertEquals(byGuid, atlas.getEntitiesByAttribute("hive_table", keys));
    assertNull(atlas.getEntitiesByAttribute("hive_table", keys.subList(1, 2)).getEntities());
  }

  @Test
  void whatWasReadCanBeSentBack() throws Exception {
    AtlasEntityWithExtInfo orders = atlas.getEntityByGuid(shop.orders);
    assertNull(atlas.updateEntity(orders).getUpdatedEntities());
    var many = atlas.getEntitiesByGuids(List.of(shop.sales, shop.orders, shop.summarize));
    assertNull(atlas.updateEntities(many).getUpdatedEntities());

    orders.getEntity().setAttribute("comment", "Checked");
    assertEquals(List.of("orders"), names(atlas.updateEntity(orders).getUpdatedEntities()));
    assertEquals("Checked", Shop.read(shop.orders).getAttribute("comment"));
  }

  @Test
  void partialUpdates() throws Exception {
    var change = new AtlasEntityWithExtInfo(new AtlasEntity("hive_table", "owner", "finance"));
    var answer = atlas.updateEntityByAttribute("hive_table", shop.key("orders"), change);
    // The client lists each twice, as it does with Atlas, whose answer has them in two fields.
    assertEquals(Set.of("orders"), Set.copyOf(names(answer.getPartialUpdatedEntities())));
    atlas.partialUpdateEntityByGuid(shop.orders, 30, "retention");
    // The client sends a String as it is, so the caller makes it JSON.
    atlas.partialUpdateEntityByGuid(shop.orders, AtlasType.toJson("Checked"), "comment");

    AtlasEntity orders = Shop.read(shop.orders);
    assertEquals("finance", orders.getAttribute("owner"));
    assertEquals(30, orders.getAttribute("retention"));
    assertEquals("Checked", orders.getAttribute("comment"));
  }

  @Test
  void javaValuesOfEveryType() throws Exception {
    var types = Map.of("ripe", "boolean", "seeds", "long", "weight", "double", "atoms",
        "biginteger", "price", "bigdecimal", "picked", "date", "colours", "array<string>", "sizes",
        "map<string,int>", "order", "hive_order");
    AtlasEntityDef fruit = AtlasTypeUtil.createClassTypeDef("fruit", Set.of("DataSet"));
    types.forEach((name, type) -> fruit.addAttribute(createOptionalAttrDef(name, type)));
    atlas.createAtlasTypeDefs(AtlasTypeUtil.getTypesDef(fruit));

    Map<String, Object> values = Map.of("ripe", true, "seeds", Long.MAX_VALUE, "weight", 1.5e-7,
        "atoms", BigInteger.TEN.pow(30), "price", new BigDecimal("19.25"), "picked",
        new Date(1700000000123L), "colours", List.of("red", "green"), "sizes", Map.of("small", 1),
        "order", new AtlasStruct("hive_order", Map.of("col", "a", "order", 1)));
    AtlasEntity apple = shop.entity("fruit", "apple");
    values.forEach(apple::setAttribute);
    apple.setCustomAttributes(Map.of("source", "orchard"));
    var answer = atlas.createEntity(new AtlasEntityWithExtInfo(apple));

    AtlasEntity stored = Shop.read(answer.getFirstEntityCreated().getGuid());
    values.forEach((name, value)
                       -> assertEquals(bound(value, JsonNode.class),
                           bound(stored.getAttribute(name), JsonNode.class), name));
    assertEquals(apple.getCustomAttributes(), stored.getCustomAttributes());
  }

  @Test
  void deletingAndPurging() throws Exception {
    assertEquals(List.of("id", "orders", "total"),
        names(atlas.deleteEntityByGuid(shop.orders).getDeletedEntities()));
    assertEquals(AtlasEntity.Status.DELETED, Shop.read(shop.orders).getStatus());
    var byName = atlas.deleteEntityByAttribute("hive_table", shop.key("customers"));
    assertEquals(List.of("customers"), names(byName.getDeletedEntities()));
    var many = atlas.deleteEntitiesByGuids(List.of(shop.report, shop.summarize));
    assertEquals(List.of("report", "summarize"), names(many.getDeletedEntities()));

    var purged = atlas.purgeEntitiesByGuids(Set.of(shop.customers, shop.sales));
    assertEquals(List.of("customers"), names(purged.getPurgedEntities()));
    assertRefused("404-00-005", () -> Shop.read(shop.customers));
  }

  @Test
  void labels() throws Exception {
    Map<String, String> key = shop.key("orders");
    atlas.setLabels(shop.orders, Set.of("a", "b"));
    atlas.addLabels(shop.orders, Set.of("c"));
    atlas.removeLabels(shop.orders, Set.of("a"));
    assertEquals(Set.of("b", "c"), Shop.read(shop.orders).getLabels());

    atlas.setLabels("hive_table", key, Set.of("x", "y"));
    atlas.addLabels("hive_table", key, Set.of("z"));
    atlas.removeLabels("hive_table", key, Set.of("x"));
    assertEquals(Set.of("y", "z"), atlas.getEntityHeaderByGuid(shop.orders).getLabels());
  }

  @Test
  void businessMetadata() throws Exception {
    atlas.addOrUpdateBusinessAttributes(shop.orders, false, Map.of("Ops", Map.of("team", "data")));
    atlas.addOrUpdateBusinessAttributes(shop.orders, false, Map.of("Ops", Map.of("tier", 1)));
    assertEquals(Map.of("Ops", Map.of("team", "data", "tier", 1)),
        Shop.read(shop.orders).getBusinessAttributes());
    atlas.removeBusinessAttributes(shop.orders, Map.of("Ops", Map.of("team", "")));
    assertEquals(Map.of("Ops", Map.of("tier", 1)), Shop.read(shop.orders).getBusinessAttributes());
    atlas.addOrUpdateBusinessAttributes(shop.orders, true, Map.of("Ops", Map.of("team", "web")));
    assertEquals(
        Map.of("Ops", Map.of("team", "web")), Shop.read(shop.orders).getBusinessAttributes());
  }
}

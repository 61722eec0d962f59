package clients;

import static clients.Answers.assertRefused;
import static clients.Answers.names;
import static clients.Answers.sorted;
import static clients.Gateway.atlas;
import static org.apache.atlas.type.AtlasTypeUtil.createOptionalAttrDef;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.atlas.model.instance.AtlasObjectId;
import org.apache.atlas.model.instance.AtlasRelationship;
import org.apache.atlas.model.lineage.AtlasLineageInfo;
import org.apache.atlas.model.lineage.AtlasLineageInfo.LineageDirection;
import org.apache.atlas.model.lineage.LineageOnDemandConstraints;
import org.apache.atlas.model.typedef.AtlasRelationshipDef.PropagateTags;
import org.apache.atlas.model.typedef.AtlasRelationshipDef.RelationshipCategory;
import org.apache.atlas.model.typedef.AtlasRelationshipEndDef;
import org.apache.atlas.model.typedef.AtlasStructDef.AtlasAttributeDef.Cardinality;
import org.apache.atlas.type.AtlasTypeUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RelationshipsTest {
  private Shop shop;

  @BeforeEach
  void load() throws Exception {
    shop = new Shop();
  }

  @Test
  void aRelationshipIsCreatedChangedAndDeleted() throws Exception {
    var copy = AtlasTypeUtil.createRelationshipTypeDef("copy", "A replica", "1.0",
        RelationshipCategory.ASSOCIATION, PropagateTags.BOTH,
        new AtlasRelationshipEndDef("hive_table", "copies", Cardinality.SET),
        new AtlasRelationshipEndDef("hive_table", "original", Cardinality.SINGLE),
        createOptionalAttrDef("lag", "int"));
    atlas.createAtlasTypeDefs(AtlasTypeUtil.getTypesDef(copy));
    var sent = new AtlasRelationship("copy", new AtlasObjectId(shop.orders, "hive_table"),
        new AtlasObjectId("hive_table", "qualifiedName", shop.qualifiedName("report")),
        Map.of("lag", 5));

    AtlasRelationship link = atlas.createRelationship(sent);
    String guid = link.getGuid();
    assertEquals(shop.report, link.getEnd2().getGuid());
    assertEquals(link, atlas.getRelationshipByGuid(guid).getRelationship());
    assertEquals(List.of("orders", "report"),
        names(atlas.getRelationshipByGuid(guid, true).getReferredEntities().values()));
    assertRefused("409-00-004", () -> atlas.createRelationship(sent));

    link.setAttribute("lag", 9);
    link.setPropagateTags(PropagateTags.ONE_TO_TWO);
    AtlasRelationship changed = atlas.updateRelationship(link);
    assertEquals(9, changed.getAttribute("lag"));
    assertEquals(PropagateTags.ONE_TO_TWO, changed.getPropagateTags());

    atlas.deleteRelationshipByGuid(guid);
    assertEquals(AtlasRelationship.Status.DELETED,
        atlas.getRelationshipByGuid(guid).getRelationship().getStatus());
  }

  @Test
  void lineage() throws Exception {
    AtlasLineageInfo upstream = atlas.getLineageInfo(shop.report, LineageDirection.INPUT, 2);
    assertEquals(shop.report, upstream.getBaseEntityGuid());
    assertEquals(LineageDirection.INPUT, upstream.getLineageDirection());
    assertEquals(2, upstream.getLineageDepth());
    assertEquals(List.of("customers > summarize", "orders > summarize", "summarize > report"),
        flows(upstream));

    var downstream =
        atlas.getLineageInfo("hive_table", shop.key("orders"), LineageDirection.OUTPUT, 0);
    assertEquals(List.of("orders > summarize", "summarize > report"), flows(downstream));
    assertEquals(List.of(), flows(atlas.getLineageInfo(shop.report, LineageDirection.OUTPUT, 3)));
  }

  @Test
  void lineageOnDemand() throws Exception {
    var oneInput = new LineageOnDemandConstraints(LineageDirection.INPUT, 1, 1, 3);
    AtlasLineageInfo lineage =
        atlas.getLineageInfoOnDemand(shop.summarize, Map.of(shop.summarize, oneInput));
    assertEquals(1, lineage.getRelations().size());
    assertTrue(lineage.getRelationsOnDemand().get(shop.summarize).hasMoreInputs());
    assertEquals(
        1, lineage.getLineageOnDemandPayload().get(shop.summarize).getInputRelationsLimit());
  }

  private static List<String> flows(AtlasLineageInfo lineage) {
    Function<String, String> name = guid -> lineage.getGuidEntityMap().get(guid).getDisplayText();
    return sorted(lineage.getRelations(),
        flow -> name.apply(flow.getFromEntityId()) + " > " + name.apply(flow.getToEntityId()));
  }
}

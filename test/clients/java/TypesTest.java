package clients;

import static clients.Answers.allBound;
import static clients.Answers.assertRefused;
import static clients.Answers.each;
import static clients.Answers.sorted;
import static clients.Gateway.atlas;
import static org.apache.atlas.type.AtlasTypeUtil.createBusinessMetadataDef;
import static org.apache.atlas.type.AtlasTypeUtil.createOptionalAttrDef;
import static org.apache.atlas.type.AtlasTypeUtil.createTraitTypeDef;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.atlas.model.SearchFilter;
import org.apache.atlas.model.typedef.AtlasBusinessMetadataDef;
import org.apache.atlas.model.typedef.AtlasClassificationDef;
import org.apache.atlas.model.typedef.AtlasEntityDef;
import org.apache.atlas.model.typedef.AtlasEnumDef;
import org.apache.atlas.model.typedef.AtlasEnumDef.AtlasEnumElementDef;
import org.apache.atlas.model.typedef.AtlasRelationshipDef;
import org.apache.atlas.model.typedef.AtlasRelationshipDef.PropagateTags;
import org.apache.atlas.model.typedef.AtlasRelationshipDef.RelationshipCategory;
import org.apache.atlas.model.typedef.AtlasRelationshipEndDef;
import org.apache.atlas.model.typedef.AtlasStructDef;
import org.apache.atlas.model.typedef.AtlasStructDef.AtlasAttributeDef;
import org.apache.atlas.model.typedef.AtlasStructDef.AtlasAttributeDef.Cardinality;
import org.apache.atlas.model.typedef.AtlasTypeDefHeader;
import org.apache.atlas.model.typedef.AtlasTypesDef;
import org.apache.atlas.type.AtlasTypeRegistry;
import org.apache.atlas.type.AtlasTypeUtil;
import org.junit.jupiter.api.Test;

class TypesTest {
  @Test
  void everyBundledTypeBindsAndResolves() throws Exception {
    AtlasTypesDef all = atlas.getAllTypeDefs(new SearchFilter());
    AtlasTypeRegistry registry = new AtlasTypeRegistry();
    var change = registry.lockTypeRegistryForUpdate();
    change.addTypes(all);
    registry.releaseTypeRegistryForUpdate(change, true);
    assertTrue(registry.getEntityTypeByName("hive_table").isSubTypeOf("DataSet"));

    var headers =
        allBound(atlas.getAllTypeDefHeaders(new SearchFilter()), AtlasTypeDefHeader.class);
    assertEquals(sorted(AtlasTypeUtil.toTypeDefHeader(all), AtlasTypeDefHeader::toString),
        sorted(headers, AtlasTypeDefHeader::toString));
  }

  @Test
  void filters() throws Exception {
    SearchFilter filter = new SearchFilter();
    filter.setParam(SearchFilter.PARAM_TYPE, "ENTITY");
    filter.setParam(SearchFilter.PARAM_SERVICETYPE, "hive");
    filter.setParam(SearchFilter.PARAM_SUPERTYPE, "Process");
    AtlasTypesDef found = atlas.getAllTypeDefs(filter);
    assertEquals(List.of("hive_column_lineage", "hive_process"),
        sorted(found.getEntityDefs(), AtlasEntityDef::getName));
    assertEquals(List.of(), found.getRelationshipDefs());
  }

  @Test
  void eachKindIsCreatedReadAndDeleted() throws Exception {
    AtlasTypesDef sent = oneOfEachKind();
    AtlasTypesDef stored = atlas.createAtlasTypeDefs(sent);

    AtlasEnumDef grade = stored.getEnumDefs().get(0);
    assertEquals(sent.getEnumDefs().get(0).getElementDefs(), grade.getElementDefs());
    assertEquals(grade, atlas.getEnumDefByName("grade"));
    assertEquals(grade, atlas.getEnumDefByGuid(grade.getGuid()));

    AtlasStructDef place = stored.getStructDefs().get(0);
    assertEquals(sent.getStructDefs().get(0).getAttributeDefs(), place.getAttributeDefs());
    assertEquals(place, atlas.getStructDefByName("place"));
    assertEquals(place, atlas.getStructDefByGuid(place.getGuid()));

    AtlasClassificationDef fragile = stored.getClassificationDefs().get(0);
    assertEquals(fragile, atlas.getClassificationDefByName("Fragile"));
    assertEquals(fragile, atlas.getClassificationDefByGuid(fragile.getGuid()));

    AtlasEntityDef crate = atlas.getEntityDefByGuid(stored.getEntityDefs().get(0).getGuid());
    assertEquals(crate, atlas.getEntityDefByName("crate"));
    assertEquals(sent.getEntityDefs().get(0).getAttributeDefs(), crate.getAttributeDefs());
    assertEquals("steward", crate.getCreatedBy());
    assertNotNull(crate.getCreateTime());
    assertTrue(
        each(crate.getRelationshipAttributeDefs(), AtlasAttributeDef::getName).contains("above"));
    assertEquals(Set.of("Customs"), crate.getBusinessAttributeDefs().keySet());

    AtlasRelationshipDef stack = stored.getRelationshipDefs().get(0);
    assertEquals(sent.getRelationshipDefs().get(0).getEndDef1(), stack.getEndDef1());
    assertEquals(stack, atlas.getRelationshipDefByName("stack"));
    assertEquals(stack, atlas.getRelationshipDefByGuid(stack.getGuid()));

    AtlasBusinessMetadataDef customs = stored.getBusinessMetadataDefs().get(0);
    assertEquals(customs, atlas.getBusinessMetadataDefByName("Customs"));
    assertEquals(customs, atlas.getBusinessMetadataDefGuid(customs.getGuid()));

    assertRefused("409-00-001", () -> atlas.createAtlasTypeDefs(sent));
    assertRefused("409-00-002", () -> atlas.deleteTypeByName("grade"));
    assertTrue(atlas.typeWithGuidExists(crate.getGuid()));
    atlas.deleteAtlasTypeDefs(stored);
    assertFalse(atlas.typeWithGuidExists(crate.getGuid()));
    assertRefused("404-00-001", () -> atlas.getEnumDefByName("grade"));
  }

  @Test
  void aDefinitionThatWasReadCanBeChangedAndSentBack() throws Exception {
    AtlasEntityDef table = atlas.getEntityDefByName("hive_table");
    assertEquals(List.of(table),
        atlas.updateAtlasTypeDefs(AtlasTypeUtil.getTypesDef(table)).getEntityDefs());
    table.addAttribute(createOptionalAttrDef("rows", "long"));
    atlas.updateAtlasTypeDefs(AtlasTypeUtil.getTypesDef(table));
    assertEquals(
        table.getAttributeDefs(), atlas.getEntityDefByName("hive_table").getAttributeDefs());
  }

  @Test
  void deletingByName() throws Exception {
    atlas.createAtlasTypeDefs(AtlasTypeUtil.getTypesDef(createTraitTypeDef("Brief", Set.of())));
    assertTrue(atlas.typeWithNameExists("Brief"));
    atlas.deleteTypeByName("Brief");
    assertFalse(atlas.typeWithNameExists("Brief"));
  }

  private static AtlasTypesDef oneOfEachKind() {
    var grade = AtlasTypeUtil.createEnumTypeDef("grade", "How good",
        new AtlasEnumElementDef("GOOD", "Sell it", 1), new AtlasEnumElementDef("BAD", null, 2));
    var place = AtlasTypeUtil.createStructTypeDef(
        "place", AtlasTypeUtil.createRequiredAttrDef("city", "string"));
    var crate = AtlasTypeUtil.createClassTypeDef("crate", Set.of("DataSet"),
        createOptionalAttrDef("grade", "grade"),
        AtlasTypeUtil.createListRequiredAttrDef("stops", "array<place>"));
    var stack = AtlasTypeUtil.createRelationshipTypeDef("stack", "One on another", "1.0",
        RelationshipCategory.ASSOCIATION, PropagateTags.NONE,
        new AtlasRelationshipEndDef("crate", "above", Cardinality.SINGLE),
        new AtlasRelationshipEndDef("crate", "below", Cardinality.SET));
    var customs = createBusinessMetadataDef("Customs", "For the border", "1.0",
        createOptionalAttrDef(
            "duty", "float", Map.of("applicableEntityTypes", "[\"crate\"]"), "Owed"));
    return new AtlasTypesDef(List.of(grade), List.of(place),
        List.of(createTraitTypeDef("Fragile", Set.of())), List.of(crate), List.of(stack),
        List.of(customs));
  }
}

package clients;

import static clients.Gateway.atlas;
import static org.apache.atlas.type.AtlasTypeUtil.createBusinessMetadataDef;
import static org.apache.atlas.type.AtlasTypeUtil.createOptionalAttrDef;
import static org.apache.atlas.type.AtlasTypeUtil.createTraitTypeDef;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.atlas.AtlasServiceException;
import org.apache.atlas.model.instance.AtlasClassification;
import org.apache.atlas.model.instance.AtlasEntity;
import org.apache.atlas.model.instance.AtlasEntity.AtlasEntitiesWithExtInfo;
import org.apache.atlas.model.instance.EntityMutationResponse;
import org.apache.atlas.model.typedef.AtlasTypesDef;
import org.apache.atlas.type.AtlasTypeUtil;

/**
 * A new copy of a small catalog. The database sales has the tables customers, orders (with two
 * columns) and report, which the process summarize makes from the other two.
 */
final class Shop {
  private static int copies = 0;

  private final String cluster = "cluster " + ++copies;
  final EntityMutationResponse created;
  final String sales, customers, orders, report, summarize;

  Shop() throws AtlasServiceException {
    if (copies == 1) createTypes();
    AtlasEntity database = entity("hive_db", "sales");
    database.setAttribute("clusterName", cluster);
    AtlasEntity people = table("customers", "crm", database);
    AtlasEntity purchases = table("orders", "bi", database);
    AtlasEntity summary = table("report", "bi", database);
    AtlasEntity process = entity("Process", "summarize");
    process.setAttribute("inputs", AtlasTypeUtil.getAtlasObjectIds(List.of(people, purchases)));
    process.setAttribute("outputs", AtlasTypeUtil.getAtlasObjectIds(List.of(summary)));
    List<AtlasEntity> columns = List.of(column("id", purchases), column("total", purchases));
    purchases.setRelationshipAttribute("columns", AtlasTypeUtil.toAtlasRelatedObjectIds(columns));

    var all = new AtlasEntitiesWithExtInfo(List.of(database, people, purchases, summary, process));
    columns.forEach(all::addReferredEntity);
    created = atlas.createEntities(all);
    Map<String, String> guids = created.getGuidAssignments();
    sales = guids.get(database.getGuid());
    customers = guids.get(people.getGuid());
    orders = guids.get(purchases.getGuid());
    report = guids.get(summary.getGuid());
    summarize = guids.get(process.getGuid());
  }

  /** It has the characters that a URL must escape. */
  String qualifiedName(String name) {
    return name + "/\u8ba2\u5355 a+b&c@" + cluster;
  }

  Map<String, String> key(String name) {
    return Map.of("qualifiedName", qualifiedName(name));
  }

  AtlasEntity entity(String type, String name) {
    AtlasEntity entity = new AtlasEntity(type, "name", name);
    entity.setAttribute("qualifiedName", qualifiedName(name));
    return entity;
  }

  static AtlasEntity read(String guid) throws AtlasServiceException {
    return atlas.getEntityByGuid(guid).getEntity();
  }

  static AtlasClassification pii(int level) {
    return new AtlasClassification("PII", Map.of("level", level));
  }

  private AtlasEntity table(String name, String owner, AtlasEntity database) {
    AtlasEntity table = entity("hive_table", name);
    table.setAttribute("owner", owner);
    table.setRelationshipAttribute("db", AtlasTypeUtil.toAtlasRelatedObjectId(database));
    return table;
  }

  private AtlasEntity column(String name, AtlasEntity table) {
    AtlasEntity column = entity("hive_column", name);
    column.setAttribute("type", "int");
    column.setRelationshipAttribute("table", AtlasTypeUtil.toAtlasRelatedObjectId(table));
    return column;
  }

  private static void createTypes() throws AtlasServiceException {
    var options = Map.of("applicableEntityTypes", "[\"DataSet\"]", "maxStrLength", "50");
    AtlasTypesDef types = new AtlasTypesDef();
    types.setClassificationDefs(
        List.of(createTraitTypeDef("PII", Set.of(), createOptionalAttrDef("level", "int")),
            createTraitTypeDef("Top Secret", Set.of())));
    types.setBusinessMetadataDefs(List.of(createBusinessMetadataDef("Ops", "Who runs it", "1.0",
        createOptionalAttrDef("team", "string", options, "Its name"),
        createOptionalAttrDef("tier", "int", options, "1 is the highest"))));
    atlas.createAtlasTypeDefs(types);
  }
}

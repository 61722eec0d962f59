package clients;

import static clients.Answers.allBound;
import static clients.Answers.bound;
import static clients.Answers.each;
import static clients.Gateway.atlas;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.atlas.AtlasServiceException;
import org.apache.atlas.model.audit.AtlasAuditEntry;
import org.apache.atlas.model.audit.AtlasAuditEntry.AuditOperation;
import org.apache.atlas.model.audit.AuditSearchParameters;
import org.apache.atlas.model.audit.EntityAuditEventV2;
import org.apache.atlas.model.audit.EntityAuditEventV2.EntityAuditActionV2;
import org.apache.atlas.model.instance.AtlasClassification;
import org.apache.atlas.model.instance.AtlasEntityHeader;
import org.apache.atlas.model.metrics.AtlasMetrics;
import org.junit.jupiter.api.Test;

class AuditsTest {
  @Test
  void theEventsOfAnEntity() throws Exception {
    Shop shop = new Shop();
    atlas.addClassifications(shop.report, List.of(Shop.pii(1)));
    atlas.addLabels(shop.report, Set.of("daily"));
    atlas.partialUpdateEntityByGuid(shop.report, 30, "retention");

    List<EntityAuditEventV2> events = events(shop.report, null, null);
    assertEquals(List.of("ENTITY_UPDATE", "LABEL_ADD", "CLASSIFICATION_ADD", "ENTITY_CREATE"),
        each(events, event -> event.getAction().name()));
    assertEquals("steward", events.get(0).getUser());
    assertEquals(30, events.get(0).getEntityHeader().getAttribute("retention"));
    assertEquals(events.subList(2, 4), events(shop.report, events.get(2).getEventKey(), null));
    assertEquals(events.subList(1, 2), events(shop.report, null, EntityAuditActionV2.LABEL_ADD));

    AtlasEntityHeader retagged = atlas.getEntityHeaders(0).getGuidHeaderMap().get(shop.report);
    assertEquals(
        List.of("PII"), each(retagged.getClassifications(), AtlasClassification::getTypeName));
  }

  @Test
  void aPurgeIsAudited() throws Exception {
    Shop shop = new Shop();
    atlas.deleteEntityByGuid(shop.customers);
    atlas.purgeEntitiesByGuids(Set.of(shop.customers));

    // The class has no public constructor.
    var purges = Map.of("attributeName", "operation", "operator", "eq", "attributeValue", "PURGE");
    var search = bound(Map.of("auditFilters", purges, "limit", 10), AuditSearchParameters.class);
    List<AtlasAuditEntry> entries = atlas.getAtlasAuditByOperation(search);
    assertEquals(List.of("steward"), each(entries, AtlasAuditEntry::getUserName));
    AtlasAuditEntry purge = entries.get(0);
    assertEquals(AuditOperation.PURGE, purge.getOperation());
    assertTrue(purge.getResult().contains(shop.customers), purge.getResult());
    assertEquals(1, purge.getResultCount());
    assertFalse(purge.getEndTime().before(purge.getStartTime()));
  }

  @Test
  void metricsCountTheEntities() throws Exception {
    new Shop();
    long before = atlas.getAtlasMetrics().getNumericMetric("general", "entityCount").longValue();
    new Shop();
    AtlasMetrics metrics = atlas.getAtlasMetrics();
    assertEquals(before + 7, metrics.getNumericMetric("general", "entityCount").longValue());
    long tables = atlas.basicSearch("hive_table", null, null, true, 1, 0).getApproximateCount();
    assertEquals(tables,
        bound(metrics.getMetric("entity", "entityActive"), JsonNode.class)
            .get("hive_table")
            .asLong());
  }

  private static List<EntityAuditEventV2> events(
      String guid, String startKey, EntityAuditActionV2 action) throws AtlasServiceException {
    return allBound(
        atlas.getAuditEvents(guid, startKey, action, (short) 10), EntityAuditEventV2.class);
  }
}

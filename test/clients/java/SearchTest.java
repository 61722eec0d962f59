package clients;

import static clients.Answers.allBound;
import static clients.Answers.assertRefused;
import static clients.Answers.bound;
import static clients.Answers.each;
import static clients.Answers.names;
import static clients.Gateway.atlas;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.atlas.SortOrder;
import org.apache.atlas.model.discovery.AtlasQuickSearchResult;
import org.apache.atlas.model.discovery.AtlasSearchResult;
import org.apache.atlas.model.discovery.AtlasSearchResult.AtlasFullTextResult;
import org.apache.atlas.model.discovery.AtlasSearchResult.AtlasQueryType;
import org.apache.atlas.model.discovery.QuickSearchParameters;
import org.apache.atlas.model.discovery.SearchParameters;
import org.apache.atlas.model.discovery.SearchParameters.FilterCriteria;
import org.apache.atlas.model.discovery.SearchParameters.Operator;
import org.apache.atlas.model.instance.AtlasEntityHeader;
import org.apache.atlas.model.instance.AtlasObjectId;
import org.apache.atlas.model.profile.AtlasUserSavedSearch;
import org.apache.atlas.model.profile.AtlasUserSavedSearch.SavedSearchType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SearchTest {
  private static Shop shop;

  @BeforeAll
  static void load() throws Exception {
    shop = new Shop();
    atlas.addClassifications(shop.customers, List.of(Shop.pii(3)));
  }

  @Test
  void basic() throws Exception {
    AtlasSearchResult tables = atlas.basicSearch("hive_table", null, null, true, 10, 0);
    assertEquals(AtlasQueryType.BASIC, tables.getQueryType());
    assertEquals(List.of("customers", "orders", "report"), names(tables.getEntities()));
    assertEquals(3, tables.getApproximateCount());
    assertEquals("hive_table", tables.getSearchParameters().getTypeName());
    assertEquals(List.of("customers", "report"),
        names(atlas.basicSearch("hive_table", "PII", null, true, 10, 0).getEntities()));
    assertEquals(List.of("total"), hits(atlas.basicSearch(null, null, "tot*", true, 10, 0)));
    assertRefused("400-00-00A", () -> atlas.basicSearch("nothing", null, null, true, 10, 0));
  }

  @Test
  void facetedWithTheParametersEchoed() throws Exception {
    FilterCriteria either = new FilterCriteria();
    either.setCondition(FilterCriteria.Condition.OR);
    either.setCriterion(
        List.of(filter("owner", Operator.EQ, "crm"), filter("name", Operator.ENDS_WITH, "port")));
    SearchParameters search = tables(either);
    search.setClassification("PII");
    search.setTagFilters(filter("level", Operator.GTE, "2"));
    search.setAttributes(Set.of("db"));
    search.setIncludeClassificationAttributes(true);
    search.setSortBy("name");
    search.setSortOrder(SortOrder.DESCENDING);

    AtlasSearchResult result = atlas.facetedSearch(search);
    assertEquals(List.of("report", "customers"), hits(result));
    assertEquals(search, result.getSearchParameters());
    AtlasEntityHeader first = result.getEntities().get(0);
    assertEquals(3, first.getClassifications().get(0).getAttribute("level"));
    assertEquals(shop.sales, bound(first.getAttribute("db"), AtlasObjectId.class).getGuid());
  }

  @Test
  void operatorsAsJacksonWritesThem() throws Exception {
    Map<FilterCriteria, List<String>> expected = Map.of(filter("owner", Operator.NEQ, "bi"),
        List.of("customers"), filter("name", Operator.STARTS_WITH, "ord"), List.of("orders"),
        filter("name", Operator.CONTAINS, "ust"), List.of("customers"),
        filter("name", Operator.NOT_CONTAINS, "rs"), List.of("report"),
        filter("retention", Operator.LT, "0"), List.of(), filter("retention", Operator.GT, "0"),
        List.of(), filter("owner", Operator.IS_NULL, null), List.of(),
        filter("comment", Operator.NOT_NULL, null), List.of(),
        filter("__timestamp", Operator.TIME_RANGE, "LAST_7_DAYS"),
        List.of("customers", "orders", "report"));
    for (var each : expected.entrySet()) {
      var result = atlas.basicSearch("hive_table", each.getKey(), null, null, true, 10, 0);
      assertEquals(each.getValue(), names(result.getEntities()), each.getKey().toString());
    }
  }

  @Test
  void quick() throws Exception {
    AtlasQuickSearchResult result = atlas.quickSearch("custom", null, true, 10, 0);
    assertEquals(List.of("customers"), hits(result.getSearchResults()));
    assertEquals(List.of("hive_table 1"),
        each(result.getAggregationMetrics().get("__typeName"),
            count -> count.getName() + " " + count.getCount()));

    QuickSearchParameters search = new QuickSearchParameters();
    search.setTypeName("hive_table");
    search.setEntityFilters(filter("owner", Operator.EQ, "bi"));
    search.setLimit(10);
    assertEquals(List.of("orders", "report"),
        names(atlas.quickSearch(search).getSearchResults().getEntities()));
  }

  @Test
  void byAttributeTextAndRelationship() throws Exception {
    assertEquals(
        List.of("customers"), hits(atlas.attributeSearch("hive_table", "owner", "cr", 10, 0)));
    AtlasFullTextResult best = atlas.fullTextSearch("summarize").getFullTextResult().get(0);
    assertEquals(shop.summarize, best.getEntity().getGuid());
    assertTrue(best.getScore() > 0);
    assertEquals(1, atlas.fullTextSearchWithParams("bi", 1, 1).getFullTextResult().size());
    assertEquals(List.of("report", "orders"),
        hits(atlas.relationshipSearch(
            shop.sales, "tables", "name", SortOrder.DESCENDING, true, 2, 0)));
  }

  @Test
  void dsl() throws Exception {
    AtlasSearchResult result =
        atlas.dslSearch("hive_table where db.name = 'sales' and owner != \"bi\"");
    assertEquals(AtlasQueryType.DSL, result.getQueryType());
    assertEquals(List.of("customers"), hits(result));
    assertEquals(
        List.of("orders"), hits(atlas.dslSearchWithParams("hive_table orderby name", 1, 1)));

    var table = atlas.dslSearch("hive_table groupby(owner) select owner, count() orderby owner")
                    .getAttributes();
    assertEquals(List.of("owner", "count()"), table.getName());
    assertEquals(List.of(List.of("bi", 2), List.of("crm", 1)), table.getValues());
    assertRefused("400-00-059", () -> atlas.dslSearch("hive_table where"));
  }

  @Test
  void saved() throws Exception {
    SearchParameters search = tables(filter("owner", Operator.EQ, "crm"));
    AtlasUserSavedSearch saved = atlas.addSavedSearch(
        new AtlasUserSavedSearch("steward", "mine", SavedSearchType.BASIC, search));
    assertEquals(search, atlas.getSavedSearch("steward", "mine").getSearchParameters());
    assertEquals(List.of(saved.getGuid()),
        each(allBound(atlas.getSavedSearches("steward"), AtlasUserSavedSearch.class),
            AtlasUserSavedSearch::getGuid));
    assertEquals(List.of("customers"), hits(atlas.executeSavedSearch("steward", "mine")));

    saved.setSearchParameters(tables(filter("name", Operator.EQ, "orders")));
    atlas.updateSavedSearch(saved);
    assertEquals(List.of("orders"), hits(atlas.executeSavedSearch(saved.getGuid())));
    atlas.deleteSavedSearch(saved.getGuid());
    assertRefused("404-00-009", () -> atlas.getSavedSearch("steward", "mine"));
  }

  private static List<String> hits(AtlasSearchResult result) {
    return each(result.getEntities(), AtlasEntityHeader::getDisplayText);
  }

  private static SearchParameters tables(FilterCriteria filter) {
    SearchParameters search = new SearchParameters();
    search.setTypeName("hive_table");
    search.setEntityFilters(filter);
    search.setLimit(10);
    return search;
  }

  private static FilterCriteria filter(String attribute, Operator operator, String value) {
    FilterCriteria filter = new FilterCriteria();
    filter.setAttributeName(attribute);
    filter.setOperator(operator);
    filter.setAttributeValue(value);
    return filter;
  }
}

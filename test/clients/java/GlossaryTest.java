package clients;

import static clients.Answers.allBound;
import static clients.Answers.assertRefused;
import static clients.Answers.bound;
import static clients.Answers.each;
import static clients.Answers.names;
import static clients.Gateway.atlas;
import static org.apache.atlas.type.AtlasTypeUtil.createTraitTypeDef;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.atlas.model.discovery.SearchParameters;
import org.apache.atlas.model.glossary.AtlasGlossary;
import org.apache.atlas.model.glossary.AtlasGlossary.AtlasGlossaryExtInfo;
import org.apache.atlas.model.glossary.AtlasGlossaryCategory;
import org.apache.atlas.model.glossary.AtlasGlossaryTerm;
import org.apache.atlas.model.glossary.enums.AtlasTermRelationshipStatus;
import org.apache.atlas.model.glossary.relations.AtlasGlossaryHeader;
import org.apache.atlas.model.glossary.relations.AtlasRelatedCategoryHeader;
import org.apache.atlas.model.glossary.relations.AtlasRelatedTermHeader;
import org.apache.atlas.model.glossary.relations.AtlasTermAssignmentHeader;
import org.apache.atlas.model.glossary.relations.AtlasTermCategorizationHeader;
import org.apache.atlas.model.instance.AtlasObjectId;
import org.apache.atlas.model.instance.AtlasRelatedObjectId;
import org.apache.atlas.model.instance.AtlasStruct;
import org.apache.atlas.type.AtlasTypeUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GlossaryTest {
  private static final List<String> RELATIONS = List.of("seeAlso", "synonyms", "antonyms",
      "preferredTerms", "preferredToTerms", "replacementTerms", "replacedBy", "translationTerms",
      "translatedTerms", "isA", "classifies", "validValues", "validValuesFor");

  private String glossary;

  @BeforeEach
  void createGlossary() throws Exception {
    AtlasGlossary sent = new AtlasGlossary();
    sent.setName("Finance");
    glossary = atlas.createGlossary(sent).getGuid();
  }

  @AfterEach
  void deleteGlossary() throws Exception {
    atlas.deleteGlossaryByGuid(glossary);
    assertRefused("404-00-005", () -> atlas.getGlossaryByGuid(glossary));
  }

  @Test
  void glossaries() throws Exception {
    String term = atlas.createGlossaryTerm(term("Revenue")).getGuid();
    String category = atlas.createGlossaryCategory(category("Income")).getGuid();
    AtlasGlossary finance = atlas.getGlossaryByGuid(glossary);
    finance.setLanguage("en");
    assertEquals(finance, atlas.updateGlossaryByGuid(glossary, finance));
    finance.setUsage("Reports");
    assertEquals(finance, atlas.partialUpdateGlossaryByGuid(glossary, Map.of("usage", "Reports")));
    assertEquals(
        List.of(finance), allBound(atlas.getAllGlossaries("ASC", 10, 0), AtlasGlossary.class));

    AtlasGlossaryExtInfo details = atlas.getGlossaryExtInfo(glossary);
    assertEquals("Revenue@Finance", details.getTermInfo().get(term).getQualifiedName());
    assertEquals("Income@Finance", details.getCategoryInfo().get(category).getQualifiedName());
  }

  @Test
  void terms() throws Exception {
    var terms = allBound(atlas.createGlossaryTerms(List.of(term("Revenue"), term("Sales"))),
        AtlasGlossaryTerm.class);
    String revenue = terms.get(0).getGuid();
    AtlasRelatedTermHeader synonym = new AtlasRelatedTermHeader();
    synonym.setTermGuid(revenue);
    synonym.setStatus(AtlasTermRelationshipStatus.ACTIVE);
    AtlasGlossaryTerm sales = terms.get(1);
    sales.setSynonyms(Set.of(synonym));
    sales.setExamples(List.of("Net sales"));
    assertEquals(
        sales.getExamples(), atlas.updateGlossaryTermByGuid(sales.getGuid(), sales).getExamples());
    assertEquals("REV",
        atlas.partialUpdateTermByGuid(revenue, Map.of("abbreviation", "REV")).getAbbreviation());

    synonym = atlas.getGlossaryTerm(revenue).getSynonyms().iterator().next();
    assertEquals(AtlasTermRelationshipStatus.ACTIVE, synonym.getStatus());
    Map<?, ?> related = atlas.getRelatedTerms(revenue, "ASC", 10, 0);
    assertEquals(List.of(synonym), allBound(related.get("synonyms"), AtlasRelatedTermHeader.class));
    assertEquals(List.of("Sales", "Revenue"),
        each(allBound(atlas.getGlossaryTerms(glossary, "DESC", 10, 0), AtlasGlossaryTerm.class),
            AtlasGlossaryTerm::getName));
    assertEquals(List.of("Sales"), termNames(atlas.getGlossaryTermHeaders(glossary, "ASC", 1, 1)));

    assertRefused("409-00-009", () -> atlas.createGlossaryTerm(term("Sales")));
    atlas.deleteGlossaryTermByGuid(sales.getGuid());
    assertEquals(
        List.of("Revenue"), termNames(atlas.getGlossaryTermHeaders(glossary, null, -1, 0)));
  }

  /** Unlike the other models, these fail on a field that they do not know. */
  @Test
  void everyFieldOfATermComesBack() throws Exception {
    atlas.createAtlasTypeDefs(AtlasTypeUtil.getTypesDef(createTraitTypeDef("Agreed", Set.of())));
    String other = atlas.createGlossaryTerm(term("Other")).getGuid();
    String category = atlas.createGlossaryCategory(category("Income")).getGuid();
    Map<String, Object> fields = new HashMap<>(Map.of("name", "Full", "anchor",
        Map.of("glossaryGuid", glossary), "shortDescription", "a", "longDescription", "b",
        "abbreviation", "c", "usage", "d", "examples", List.of("e"), "additionalAttributes",
        Map.of("f", "g"), "classifications", List.of(Map.of("typeName", "Agreed")), "categories",
        List.of(Map.of("categoryGuid", category, "description", "h", "status", "DRAFT"))));
    var link = Map.of("termGuid", other, "description", "i", "expression", "j", "steward", "k",
        "source", "l", "status", "DRAFT");
    for (String relation : RELATIONS) {
      fields.put(relation, List.of(link));
    }

    AtlasGlossaryTerm full = atlas.createGlossaryTerm(bound(fields, AtlasGlossaryTerm.class));
    assertHolds(bound(fields, JsonNode.class), bound(full, JsonNode.class));
    assertEquals(full, atlas.getGlossaryExtInfo(glossary).getTermInfo().get(full.getGuid()));
    assertEquals(List.of("h"),
        each(atlas.getGlossaryCategory(category).getTerms(),
            AtlasRelatedTermHeader::getDescription));
  }

  @Test
  void categories() throws Exception {
    var both =
        allBound(atlas.createGlossaryCategories(List.of(category("Income"), category("Fees"))),
            AtlasGlossaryCategory.class);
    String income = both.get(0).getGuid();
    String fees = both.get(1).getGuid();
    AtlasRelatedCategoryHeader parent = new AtlasRelatedCategoryHeader();
    parent.setCategoryGuid(income);
    both.get(1).setParentCategory(parent);
    assertEquals("Fees.Income@Finance",
        atlas.updateGlossaryCategoryByGuid(fees, both.get(1)).getQualifiedName());
    atlas.partialUpdateCategoryByGuid(fees, Map.of("shortDescription", "Charged"));
    assertEquals("Charged", atlas.getGlossaryCategory(fees).getShortDescription());
    Map<?, ?> related = atlas.getRelatedCategories(income, "ASC", 10, 0);
    assertEquals(List.of("Fees"), categoryNames(related.get("children")));

    AtlasTermCategorizationHeader inFees = new AtlasTermCategorizationHeader();
    inFees.setCategoryGuid(fees);
    AtlasGlossaryTerm toll = term("Toll");
    toll.setCategories(Set.of(inFees));
    atlas.createGlossaryTerm(toll);
    assertEquals(List.of("Toll"), termNames(atlas.getCategoryTerms(fees, "ASC", 10, 0)));

    assertEquals(List.of("Fees", "Income"),
        categoryNames(atlas.getGlossaryCategoryHeaders(glossary, "ASC", 10, 0)));
    atlas.deleteGlossaryCategoryByGuid(fees);
    assertEquals(List.of(atlas.getGlossaryCategory(income)),
        allBound(atlas.getGlossaryCategories(glossary, "ASC", 10, 0), AtlasGlossaryCategory.class));
  }

  @Test
  void assignments() throws Exception {
    Shop shop = new Shop();
    String term = atlas.createGlossaryTerm(term("Revenue")).getGuid();
    var orders = new AtlasRelatedObjectId(new AtlasObjectId(shop.orders, "hive_table"));
    Map<String, Object> details = Map.of("description", "a", "expression", "b", "steward", "c",
        "source", "d", "createdBy", "e", "confidence", 90, "status", "VALIDATED");
    orders.setRelationshipAttributes(new AtlasStruct("AtlasGlossarySemanticAssignment", details));
    atlas.assignTermToEntities(term, List.of(orders));
    AtlasTermAssignmentHeader meaning =
        atlas.getEntityHeaderByGuid(shop.orders).getMeanings().get(0);
    assertEquals("Revenue", meaning.getDisplayText());
    assertHolds(bound(details, JsonNode.class), bound(meaning, JsonNode.class));
    SearchParameters search = new SearchParameters();
    search.setTermName("Revenue@Finance");
    assertEquals(List.of("orders"), names(atlas.facetedSearch(search).getEntities()));

    var assigned =
        allBound(atlas.getEntitiesAssignedWithTerm(term, "ASC", 10, 0), AtlasRelatedObjectId.class);
    assertEquals(List.of(shop.orders), each(assigned, AtlasRelatedObjectId::getGuid));
    assertEquals(Set.copyOf(assigned), atlas.getGlossaryTerm(term).getAssignedEntities());
    atlas.disassociateTermFromEntities(term, assigned);
    assertEquals(List.of(), atlas.getEntitiesAssignedWithTerm(term, "ASC", 10, 0));
  }

  private AtlasGlossaryTerm term(String name) {
    AtlasGlossaryTerm term = new AtlasGlossaryTerm();
    term.setName(name);
    term.setAnchor(new AtlasGlossaryHeader(glossary));
    return term;
  }

  private AtlasGlossaryCategory category(String name) {
    AtlasGlossaryCategory category = new AtlasGlossaryCategory();
    category.setName(name);
    category.setAnchor(new AtlasGlossaryHeader(glossary));
    return category;
  }

  private static void assertHolds(JsonNode sent, JsonNode stored) {
    if (sent.isValueNode()) assertEquals(sent, stored);
    if (sent.isArray()) assertHolds(sent.get(0), stored.path(0));
    sent.fieldNames().forEachRemaining(name -> assertHolds(sent.get(name), stored.path(name)));
  }

  private static List<String> termNames(Object headers) {
    return each(
        allBound(headers, AtlasRelatedTermHeader.class), AtlasRelatedTermHeader::getDisplayText);
  }

  private static List<String> categoryNames(Object headers) {
    return each(allBound(headers, AtlasRelatedCategoryHeader.class),
        AtlasRelatedCategoryHeader::getDisplayText);
  }
}

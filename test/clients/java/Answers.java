package clients;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.atlas.AtlasServiceException;
import org.apache.atlas.model.instance.AtlasEntityHeader;
import org.apache.atlas.type.AtlasType;
import org.junit.jupiter.api.function.Executable;

/** Reduces the client's answers to what a test compares. */
final class Answers {
  static <T> List<String> each(Collection<T> items, Function<T, String> text) {
    return items == null ? List.of() : items.stream().map(text).collect(Collectors.toList());
  }

  static <T> List<String> sorted(Collection<T> items, Function<T, String> text) {
    return each(items, text).stream().sorted().collect(Collectors.toList());
  }

  static List<String> names(Collection<AtlasEntityHeader> headers) {
    return sorted(headers, AtlasEntityHeader::getDisplayText);
  }

  /** Whatever their signatures say, the client's lists hold maps. Its users convert them so. */
  static <T> T bound(Object untyped, Class<T> model) {
    T result = AtlasType.fromJson(AtlasType.toJson(untyped), model);
    assertNotNull(result, () -> "Jackson cannot read as " + model + ": " + untyped);
    return result;
  }

  static <T> List<T> allBound(Object untyped, Class<T> model) {
    return ((List<?>) untyped).stream().map(one -> bound(one, model)).collect(Collectors.toList());
  }

  /** The code is Atlas's, less its prefix. It starts with the status. */
  static void assertRefused(String code, Executable call) {
    AtlasServiceException error = assertThrows(AtlasServiceException.class, call);
    assertTrue(error.getMessage().contains("ATLAS-" + code), error.getMessage());
    assertEquals(Integer.parseInt(code.substring(0, 3)), error.getStatus().getStatusCode());
  }
}

package metagraph.janusgraph;

import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;

/** Picks the test methods of one of several JVMs. The kit's static state rules out threads. */
public final class Share implements PostDiscoveryFilter {
  @Override
  public FilterResult apply(TestDescriptor test) {
    if (!(test.getSource().orElse(null) instanceof MethodSource)) {
      return FilterResult.includedIf(true);
    }
    int hash = ((MethodSource) test.getSource().get()).getMethodName().hashCode();
    return FilterResult.includedIf(
        Math.floorMod(hash, Integer.getInteger("shares")) == Integer.getInteger("share"));
  }
}

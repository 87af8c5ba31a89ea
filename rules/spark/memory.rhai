// The memory that Spark asks Kubernetes for.

import "conf" as setting;

const DEFAULT_HEAP_MIB = 1024;
const MINIMUM_OVERHEAD_MIB = 384;

/// The overhead factor that spark-submit hands on to the driver. `language` is "java", "python" or "r".
fn shared_factor(conf, language) {
    setting::fraction(conf, "spark.kubernetes.memoryOverheadFactor") ?? if language == "java" { 0.1 } else { 0.4 }
}

/// The request and limit of a "driver" or "executor" container, in MiB.
fn pod_mib(conf, role, language) {
    let heap = setting::mib(conf, `spark.${role}.memory`) ?? global::DEFAULT_HEAP_MIB;
    let total = heap + (setting::mib(conf, `spark.${role}.memoryOverhead`) ?? overhead(conf, role, language, heap));
    if role == "executor" {
        if language == "python" { total += setting::mib(conf, "spark.executor.pyspark.memory") ?? 0; }
        if setting::is_on(conf, "spark.memory.offHeap.enabled") { total += off_heap(conf); }
    }
    total
}

private fn overhead(conf, role, language, heap) {
    let factor = setting::fraction(conf, `spark.${role}.memoryOverheadFactor`) ?? shared_factor(conf, language);
    let minimum = setting::mib(conf, `spark.${role}.minMemoryOverhead`) ?? global::MINIMUM_OVERHEAD_MIB;
    max((factor * heap).to_int(), minimum)
}

// Unlike the other sizes, this one counts bytes when it has no unit.
private fn off_heap(conf) {
    let key = "spark.memory.offHeap.size";
    let bytes = (setting::text(conf, key) ?? "0").captures(`^\s*([0-9]{1,18})\s*$`);
    if bytes == () { setting::mib(conf, key) } else { parse_int(bytes[1]) / 1048576 }
}

// What the driver runs. In `jars`, `pyFiles` and `sparkRFiles`, the first file is the main one.

export const PYTHON_RUNNER = "org.apache.spark.deploy.PythonRunner";
export const R_RUNNER = "org.apache.spark.deploy.RRunner";

/// `#{ language, main_class, main_file, conf }`. `conf` hands the other files to Spark.
fn of(spec) {
    let jars = uris(spec.jars);
    let conf = #{};
    if is_given(jars) { conf["spark.jars"] = jars.join(","); }

    // Beside a main class of their own, jars are the program. Otherwise they are a script's libraries.
    let runs_script = is_blank(jars) || spec.text_at("mainClass") in ["", PYTHON_RUNNER, R_RUNNER];
    let python = uris(spec.pyFiles);
    if runs_script && is_given(python) {
        let libraries = if spec.mainClass == PYTHON_RUNNER { python.extract(1) } else { python };
        if is_given(libraries) { conf["spark.submit.pyFiles"] = libraries.join(","); }
        return #{ language: "python", main_class: PYTHON_RUNNER, main_file: python[0], conf: conf };
    }
    let r = uris(spec.sparkRFiles);
    if runs_script && is_given(r) { return #{ language: "r", main_class: R_RUNNER, main_file: r[0], conf: conf }; }

    // A server, such as Connect's, is in the image. `spark-internal` is Spark's word for "no file".
    let main_file = jars.at([0], "spark-internal");
    #{ language: "java", main_class: first_given(spec.mainClass, ()), main_file: main_file, conf: conf }
}

/// The items of a field with commas between them.
fn uris(field) { (field ?? "").split(",").map(|uri| uri.trimmed()).filter(|uri| uri != "") }

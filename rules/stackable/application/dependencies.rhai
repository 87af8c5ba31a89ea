// What the init containers fetch before Spark starts: the job's files, and Python packages.

import "stackable/pod" as pod;
import "stackable/shell" as shell;

const REQUIREMENTS = "/stackable/spark/requirements";

// The pause lets the copied output reach the log.
fn copy_job_files() {
    ["cp /jobs/* /stackable/spark/jobs", "sleep 1"]
}

fn install_requirements(spec) {
    [`pip install --target=${global::REQUIREMENTS} ${shell::quoted(spec.deps.requirements).join(" ")}`]
}

fn python_env(spec) {
    if spec.deps.requirements.is_empty() {
        return #{};
    }
    let own = spec.env.filter(|entry| entry.name == "PYTHONPATH").pop()?.value ?? "";
    #{ PYTHONPATH: global::REQUIREMENTS + if own == "" { "" } else { ":" + own } }
}

// Scratch volumes, as #{ volume, mount }.
fn volumes(spec) {
    let all = [];
    if spec.image != () {
        all.push(pod::scratch("job-files", "/stackable/spark/jobs", #{}));
    }
    if !spec.deps.requirements.is_empty() {
        all.push(pod::scratch("req-files", global::REQUIREMENTS, #{}));
    }
    all
}

// The service account that an object's pods run as, bound to one of the ClusterRoles under crds/.

// `account` and `binding` are each #{ name, labels }.
fn children(ctx, account, binding, cluster_role) {
    [
        render("stackable/service-account.yaml.j2", account),
        render("stackable/role-binding.yaml.j2",
            binding + #{ role: cluster_role, account: account.name, namespace: ctx.object.metadata.namespace }),
    ]
}

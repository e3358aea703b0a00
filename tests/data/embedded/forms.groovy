/* periodic_remove = CommittedTime > 1 */
class Executor {
    protected List<String> directives(task, List<String> result) {
        result << "executable = ${task.name}".toString()
        if( task.time ) {
            result << "periodic_remove = CommittedTime > ${task.time.toSeconds()}".toString() // finds frozen-attribute
        }
        result << 'queue'
    }

    def other(task) {
        // holdcheck ignore: frozen-attribute
        def quiet = [periodic_remove: "CommittedTime > 100"]
        def text = """
            periodic_remove = MemoryUsage == undefined && NumJobStarts > $task.tries
            queue
        """.stripIndent() // above 2 finds undefined-comparison
    }
}

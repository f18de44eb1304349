"Made by skilldoctor {version}": "由 skilldoctor {version} 生成"
